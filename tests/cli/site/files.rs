//! The static site's files. `tests/clients/test_site.py` drives them in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use crate::harness::*;

/// Every file of the site, as text.
pub fn site(repo: &Repo) -> Vec<String> {
    repo.ok("site --out ../out");
    let files = repo.beside("out").path.read_dir().unwrap();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[track_caller]
pub fn page<'s>(site: &'s [String], title: &str) -> &'s str {
    site.iter().find(|page| page.contains(&format!("{title}</h1>"))).unwrap()
}

#[test]
fn each_record_has_the_standing_that_ask_gives_it() {
    let repo = Repo::with_answer();
    repo.commit(&[
        ("docs/adr/0001-font.md", &adr("Old font", "Superseded by [2](0002-font.md)", "We use Lato.")),
        ("docs/adr/0002-font.md", &adr("New font", "Accepted", "We use Inter. See [[retention]].")),
        ("docs/adr/0003-orm.rst", "No ORM\n======\n\nStatus\n------\n\nAccepted\n\nDecision\n--------\n\n* We use no ORM.\n"),
    ]);
    for line in [
        "teach retention --position '90 days' -m 'a new contract'",
        "record 'Which cache?' Redis --until 2020-01-01",
        "record 'Which port?' 8080 --slug port",
        "retire port -m gone",
        "record 'Do we use an ORM?' Yes --overrules adr/0003-orm",
    ] {
        repo.ok(line);
    }
    let site = site(&repo);
    for (title, standing, part) in [
        ("Old font", "dead", ">New font</a>"),
        ("New font", "binding", ">How long do we keep audit logs?</a>"),
        ("No ORM", "dead", "<li><p>We use no ORM.</p></li>"),
        ("audit logs?", "binding", "<del>30</del> days</p>"),
        ("audit logs?", "binding", "<ins>90</ins> days</p>"),
        ("audit logs?", "binding", "Linked from"),
        ("Which cache?", "advisory", "ended on 2020-01-01"),
        ("Which port?", "dead", "8080"),
        ("What has been decided", "", "Needs another look"),
    ] {
        assert_eq!(
            page(&site, title).contains(&format!("class=\"standing {standing}\"")),
            !standing.is_empty(),
            "{title}"
        );
        assert_has(page(&site, title), part);
    }
}

#[test]
fn nothing_private_is_published() {
    let repo = Repo::with_question();
    let base = repo.beside("base");
    base.git("init -q");
    base.ok("init");
    base.ok("record 'Which vendor?' private-base");
    repo.git("config oracle.base ../base");
    repo.ok("remember 'I prefer private-note.'");
    repo.ok("capture retention 'private-reply, just this once' --tier exclude");
    repo.ok(&format!("ask {RETENTION} --context 'The auditors ask.'"));
    GatedRun::again(repo.clone(), "--intent private-intent").park("private-call");
    repo.ok("record 'Which font?' Inter -m 'agreed with private-a@example.invalid'");
    repo.ok("ask 'Which region?' --to private-b@example.invalid");
    let hidden = "<!-- private-comment --> Mail private-c&#64;example.invalid or see https://me:private-d@example.org/.";
    let svg = "<svg xmlns='http://www.w3.org/2000/svg'><!-- private-e --></svg>";
    repo.commit(&[
        ("docs/adr/0001-a.md", &format!("---\nowner: private-f\n---\n{}", adr("Logs", "Accepted", &format!("We log JSON. {hidden} ![a](a.svg)")))),
        ("docs/adr/a.svg", svg),
        ("docs/adr/0002-b.rst", "Queues\n======\n\n.. private-g\n\nWe use `Kafka <https://me:private-h@example.org/>`_.\n"),
        ("docs/adr/0003-c.adoc", "= Caches\n:owner: private-i\n\n// private-j\n== Ask private-k@example.invalid\n\nWe use Redis.\n"),
    ]);
    repo.git("switch -qc topic");
    repo.commit(&[("docs/adr/0004-d.md", &adr("private-branch", "Accepted", "We use Go."))]);
    let all = site(&repo).concat();
    ["private-", "private_", "example.invalid"].iter().for_each(|part| assert_lacks(&all, part));
    ["The auditors ask.", "git oracle inbox", "We log JSON.", "Kafka", "We use Redis."]
        .iter()
        .for_each(|part| assert_has(&all, part));
}

#[test]
fn only_its_own_files_are_replaced_or_deleted() {
    let repo = Repo::new();
    let pages =
        |site: &[String]| site.iter().filter(|page| page.contains("Which font?</h1>")).count();
    let out = repo.beside("out");
    out.write("index.html", "mine");
    repo.run("site --out ../out").exits(1).complains("index.html was not written by git oracle");
    std::fs::rename(out.path.join("index.html"), out.path.join("d-mine.html")).unwrap();
    assert_has(&site(&repo).concat(), "Nothing has been decided here yet");
    repo.ok("ask 'Which font?' --slug font");
    assert_eq!(pages(&site(&repo)), 1);
    repo.ok("discard font -m stale");
    assert_eq!((pages(&site(&repo)), &*out.read("d-mine.html")), (0, "mine"));
    repo.ok("site");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn the_server_rebuilds_and_only_reads_and_only_for_this_machine() {
    let repo = Repo::with_answer();
    let mut server = repo.oracle("site --serve").stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let address = line.trim_start_matches("Serving http://").trim_end_matches('/');
    let status = |(request, host): (&str, &str)| {
        let mut stream = TcpStream::connect(address).unwrap();
        let mut reply = String::new();
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    };
    // A client that has sent half a request holds nobody up.
    let mut stalled = TcpStream::connect(address).unwrap();
    write!(stalled, "POST / HTTP/1.1\r\nHost: {address}\r\nContent-Length: 99999\r\n\r\n").unwrap();
    let id = repo.json("record 'Which font?' Inter")["id"].as_str().unwrap().to_owned();
    let new_page = status((&format!("GET /d-{id}.html"), address));
    let statuses = [
        ("GET /?q=a", address),
        ("POST /", address),
        ("GET /../.git/config", address),
        ("GET /", "other.invalid"),
    ]
    .map(status);
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(address.starts_with("127.0.0.1:"));
    assert_eq!(new_page, "200");
    assert_eq!(statuses, ["200", "405", "404", "403"]);
}

#[test]
fn init_adds_a_pages_job_only_when_asked() {
    let repo = Repo::new();
    repo.ok("init --ci gitlab");
    assert_lacks(&repo.stored(".gitlab-ci.yml"), "pages:");
    (0..2).for_each(|_| drop(repo.ok("init --ci gitlab --pages")));
    assert_eq!(repo.stored(".gitlab-ci.yml").matches("\npages:").count(), 1);
    repo.run("init --ci github --pages").prints("oracle-pages.yml").prints("public");
    assert_has(&repo.stored(".github/workflows/oracle-pages.yml"), "git oracle site");
    repo.run("init --ci gitea --pages").exits(2).complains("no Pages");
}
