//! The cache changes speed, and never the verdict.

use std::fs;

use crate::harness::*;

fn cache_files(repo: &Repo) -> Vec<std::path::PathBuf> {
    let files =
        fs::read_dir(repo.path.join(".git/oracle")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.to_string_lossy().contains("sqlite")).collect()
}

#[test]
fn a_missing_corrupt_or_unwritable_cache_gives_the_same_verdicts() {
    let repo = Repo::with_answer();
    repo.commit(&[("AGENTS.md", "Use Inter as the font.\n")]);
    let verdicts = || {
        [
            repo.verdict(RETENTION),
            repo.verdict("'Which font do we use?'"),
            repo.json("lookup 'audit font'"),
        ]
    };
    let expected = verdicts();
    assert_eq!(expected[1]["verdict"], "ANSWER");
    assert!(!cache_files(&repo).is_empty());

    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.fill(b'x'),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(4096).step_by(7).for_each(|byte| *byte = !*byte),
    ];
    for damage in damages {
        for file in cache_files(&repo) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(verdicts(), expected);
    }
    fs::remove_dir_all(repo.path.join(".git/oracle")).unwrap();
    repo.write(".git/oracle", "a file where the folder should be");
    assert_eq!(verdicts(), expected);
}

#[test]
fn callers_that_wait_for_the_first_build_use_it() {
    let repo = Repo::new();
    for number in 0..300 {
        repo.write(
            &format!("docs/adr/{number}-font.md"),
            adr("Font", "Accepted", &format!("Use font {number}.")),
        );
    }
    repo.commit(&[]);
    let cache = repo.path.join(concat!(".git/oracle/cache-", env!("CARGO_PKG_VERSION"), ".sqlite"));
    let same_file = repo.path.join(".git/link");
    fs::write(&cache, "").unwrap();
    fs::hard_link(&cache, &same_file).unwrap();
    in_parallel(8, |_| assert_has(&repo.ok("lookup 'font 7'"), "Use font 7."));
    fs::write(same_file, "still one file").unwrap();
    assert_eq!(fs::metadata(cache).unwrap().len(), 14);
}

#[test]
fn it_follows_refs_that_plain_git_moves() {
    let repo = Repo::with_answer();
    let answered = repo.tip();
    assert!(repo.position(RETENTION).is_some());
    repo.git(&format!("branch -f {BRANCH} {BRANCH}~"));
    assert_eq!(repo.position(RETENTION), None);
    repo.git(&format!("branch -f {BRANCH} {answered}"));
    assert!(repo.position(RETENTION).is_some());

    repo.commit(&[("AGENTS.md", "Use Inter as the font.\n")]);
    assert!(repo.position("'Which font do we use?'").is_some());
    repo.git("reset -q --hard HEAD~");
    assert_eq!(repo.position("'Which font do we use?'"), None);
}

#[test]
fn a_file_that_has_not_changed_is_not_read_again() {
    let repo = Repo::new();
    repo.commit(&[
        ("AGENTS.md", "Use Inter as the font.\n"),
        ("CONTRIBUTING.md", "Indent with tabs.\n"),
    ]);
    repo.ok("lookup tabs");
    let blob = repo.git("rev-parse HEAD:CONTRIBUTING.md");
    repo.write("AGENTS.md", "Use Lato as the font.\n");
    repo.git("commit -q -m Change AGENTS.md");
    fs::remove_file(repo.path.join(".git/objects").join(&blob[..2]).join(&blob[2..])).unwrap();
    assert_has(&repo.ok("lookup tabs"), "Indent with tabs.");
    assert_eq!(repo.position("'Which font do we use?'").as_deref(), Some("Use Lato as the font."));
}

#[test]
fn words_that_change_in_the_cache_are_never_shown_and_the_file_is_mended_in_place() {
    let repo = Repo::with_answer();
    repo.commit(&[("AGENTS.md", "Use Inter as the font.\n")]);
    let shown = || [repo.ok("lookup 'audit font'"), repo.ok("list")];
    let expected = shown();
    let same_file = repo.path.join(".git/link");
    let cache = cache_files(&repo).into_iter().min().unwrap();
    fs::hard_link(&cache, &same_file).unwrap();
    for (old, new) in [(&b"Inter"[..], &b"Arial"[..]), (b"30 days", b"31 days")] {
        let mut bytes = fs::read(&cache).unwrap();
        while let Some(at) = bytes.windows(old.len()).position(|there| there == old) {
            bytes[at..at + new.len()].copy_from_slice(new);
        }
        fs::write(&cache, bytes).unwrap();
        assert_eq!(shown(), expected);
        assert!(fs::read(&same_file).unwrap().windows(old.len()).any(|there| there == old));
    }
}
