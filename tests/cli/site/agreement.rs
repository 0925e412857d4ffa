//! The site says what `list --path`, `ask`, `log` and `audit` say.

use std::collections::BTreeMap;

use regex_lite::Regex;

use crate::harness::*;

struct Site(Repo);

impl Site {
    fn of(repo: &Repo) -> Self {
        repo.ok("site --out ../out");
        Self(repo.beside("out"))
    }

    fn all(&self, page: &str, pattern: &str) -> Vec<[String; 2]> {
        let text = self.0.read(page);
        let pattern = Regex::new(pattern).unwrap();
        let plain = |html: &str| html.replace("&#x2f;", "/");
        pattern.captures_iter(&text).map(|found| [plain(&found[1]), plain(&found[2])]).collect()
    }

    /// Each row's standing and page.
    fn rows(&self, page: &str) -> Vec<[String; 2]> {
        self.all(page, r#"<li class="row (\w+)"><a href="([^"]+)""#)
    }

    fn citation_on(&self, page: &str) -> String {
        self.all(page, "(Cite as).*?<code>(.*?)</code>")[0][1].clone()
    }

    fn page_of(&self, citation: &str) -> String {
        let mut pages = self.rows("timeline.html").into_iter().map(|[_, page]| page);
        self.0.read(&pages.find(|page| self.citation_on(page) == citation).unwrap())
    }
}

fn team() -> Repo {
    let repo = Repo::new();
    let files = ["api/v1/a.py", "api/gen/a.py", "web/a.ts", "web/res/a.png", "lib/a.rs", "old/a"];
    let dated =
        format!("Date: 5 March 2021\n\n{}", adr("Fonts", "Accepted", "We use Lato for headings."));
    repo.commit(&files.map(|file| (file, "")));
    repo.commit(&[
        ("docs/adr/0001-fonts.md", &dated),
        (
            "docs/adr/0002-broker.md",
            &adr("Broker", "Accepted", "We use RabbitMQ for billing events."),
        ),
        ("docs/adr/0003-kafka.md", &adr("Kafka", "Accepted", "We use Kafka for billing events.")),
        ("docs/adr/0004-orm.md", &adr("ORM", "Accepted", "We use no ORM.")),
    ]);
    for line in [
        "record 'Which zone do we store?' UTC --slug zone",
        "record 'Which style do handlers have?' Async --slug handlers --applies-to 'api/**' --applies-to '!api/gen/**'",
        "record 'Which linter?' Biome --slug linter --applies-to './{web,lib}/**'",
        "record 'Which image format?' PNG --slug images --applies-to '**/res/**' --advisory",
        "record 'May the web client store local time?' Yes --slug local --applies-to 'web/**' --overrules '[[zone]]'",
        "record 'Do we use an ORM?' Yes --slug orm --overrules adr/0004-orm",
        "record 'Which cache?' Redis --slug cache --until 2020-01-01",
        "record 'Who owns the old code?' Nobody --slug owner --applies-to 'old/**'",
        "record 'Which port?' 8080 --slug port --applies-to 'api/**'",
        "retire port -m gone",
        "teach images --position WebP --applies-to '**/res/**' --advisory -m smaller",
    ] {
        repo.ok(line);
    }
    repo.git("rm -rq old");
    repo.commit(&[]);
    repo.run("ask 'Which broker do we use for billing events?' -o RabbitMQ -o Kafka")
        .prints("Conflict");
    repo
}

#[test]
fn every_folder_has_what_list_gives_for_it() {
    let repo = team();
    let mut distinct = std::collections::BTreeSet::new();
    let site = Site::of(&repo);
    let folders = site.all("folders.html", r#"<li class="row"><a href="([^"]+)">([^<]+)"#);
    assert_eq!(folders.len(), 10);
    for [page, folder] in folders {
        let listed =
            repo.json(&format!("list --path {}", folder.replace("The whole repository", ".")));
        let listed = BTreeMap::from_iter(
            column(&listed, "citation").into_iter().zip(column(&listed, "authority")),
        );
        let shown = site
            .rows(&page)
            .into_iter()
            .map(|[standing, page]| (site.citation_on(&page), standing));
        assert_eq!(BTreeMap::from_iter(shown), listed, "{folder}");
        distinct.insert(listed);
    }
    assert_eq!(distinct.len(), 6);
}

#[test]
fn standings_dates_and_findings_are_those_of_the_commands() {
    let repo = team();
    let site = Site::of(&repo);
    let timeline: Vec<_> = site
        .rows("timeline.html")
        .into_iter()
        .map(|[standing, page]| (site.citation_on(&page), standing))
        .collect();
    let listed = repo.json("list");
    let listed = BTreeMap::from_iter(
        column(&listed, "citation").into_iter().zip(column(&listed, "authority")),
    );
    assert_eq!(
        BTreeMap::from_iter(timeline.iter().filter(|(_, standing)| standing != "dead").cloned()),
        listed
    );
    assert_eq!(repo.verdict("'Which cache?'")["authority"], listed["[[cache]]"]);

    let log = repo.json("log -n 99");
    let mut changed = Vec::new();
    for (subject, date) in column(&log, "subject").iter().zip(column(&log, "date")) {
        let citation = format!("[[{}]]", subject.split([' ', ':']).nth(1).unwrap());
        if timeline.iter().any(|(known, _)| *known == citation) && !changed.contains(&citation) {
            assert_has(&site.page_of(&citation), &date);
            changed.push(citation);
        }
    }
    let stored = timeline
        .iter()
        .map(|(citation, _)| citation.clone())
        .filter(|citation| citation.starts_with('['));
    assert_eq!((changed.len(), Vec::from_iter(stored)), (9, changed));
    assert_eq!(timeline.last().unwrap().0, "adr/0001-fonts");
    assert_has(&site.page_of("adr/0001-fonts"), "2021-03-05 by First Tester");

    let audit = repo.json("audit");
    let found =
        site.all("doubted.html", r#"(?s)<li class="row \w+"><a href="([^"]+)".*?<strong>(\w+)"#);
    let found = found.iter().map(|[page, kind]| (site.citation_on(page), kind.to_lowercase()));
    let expected =
        Vec::from_iter(column(&audit, "citation").into_iter().zip(column(&audit, "kind")));
    assert_eq!((Vec::from_iter(found), expected.len() >= 2), (expected, true));

    for (citation, part) in [
        ("adr/0002-broker", "It is in conflict"),
        ("adr/0003-kafka", "It is in conflict"),
        ("adr/0004-orm", "Do we use an ORM?</a>"),
        ("[[zone]]", "<dt>Exception</dt>"),
        ("[[port]]", "<dt>Decided</dt>"),
        ("[[port]]", "<code>api&#x2f;**</code>"),
        ("[[images]]", "<ins>WebP</ins>"),
    ] {
        assert_has(&site.page_of(citation), part);
    }
}

#[test]
fn a_position_is_shown_as_it_was_decided_and_its_questions_address_leads_to_it() {
    let repo = Repo::with_question();
    let [_, question] = &Site::of(&repo).rows("waiting.html")[0];
    repo.ok("answer retention --literal '<!-- __init__ **.ts'");
    repo.ok("teach retention --applies-to 'api/**' -m narrower");
    let site = Site::of(&repo);
    let [_, decision] = &site.all(question, r#"(refresh)" content="0; url=([^"]+)""#)[0];
    assert_has(&site.0.read(decision), "exact\">&lt;!-- __init__ **.ts</article>");
    assert_has(&site.0.read(decision), "<del>the whole repository</del>");
}
