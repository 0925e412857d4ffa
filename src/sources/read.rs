//! Reads one file's text into documents.

use std::ops::Range;

use super::artifact::{Artifact, Caveat, Document, Genre};
use super::check_rules;
use super::context::FileContext;
use super::cutting::{self, LineStarts};
use super::dates::day_in_name;
use super::entries::{self, LogEntry};
use super::formats::{self, Shape, Tree, plain};
use super::kinds::{self, CandidateFile, SourceKind, StatusIn};
use super::name::{slug, stem_of};
use super::named_paths::{self, RecordLocation};
use super::part::Part;
use super::passage::Passage;
use super::place::Place;
use super::status::{Interpreter, Meaning, Status, TeamWords};
use super::status_words::is_status_key;
use super::supersession::{self, RecordName};
use super::words::{is_among, name_words, words};
use crate::base::limits;

/// A file that may be a source.
pub struct SourceFile<'a> {
    pub path: &'a str,
    pub context: &'a FileContext,
    pub words: &'a TeamWords,
}

impl SourceFile<'_> {
    /// Classifies the file without reading it. Returns `None` if the file is not a source, and an ignored
    /// artifact if it need not be read.
    pub fn unread(&self) -> Option<Artifact> {
        let tree = Tree::default();
        let file = self.file("", &tree, Meaning::Unstated);
        let mut kind = kinds::recognise(&file)?;
        // A file named as an index, in a folder of records, may turn out to be a record once read.
        kind.caveat.take_if(|caveat| *caveat == Caveat::Index);
        Some(artifact(&file, &kind))
    }

    /// Reads the file's documents. The error says why the file cannot be read.
    pub fn read(&self, text: &str, sidecar: Option<&str>) -> Result<Vec<Document>, String> {
        let mut documents = self.read_as_written(text, sidecar)?;
        if let Some(taught) = &self.context.taught {
            documents.iter_mut().for_each(|document| taught.apply(&mut document.artifact));
        }
        Ok(documents)
    }

    fn read_as_written(&self, text: &str, sidecar: Option<&str>) -> Result<Vec<Document>, String> {
        if text.starts_with("version https://git-lfs.") {
            return Err("it is kept in Git LFS, which is not read".to_owned());
        }
        let tree = formats::parse(self.path, text)?;
        let whole = Part::whole(text, &tree);
        let lines = LineStarts::of(text);
        let mut reader = Interpreter { team: self.words, plans_work: false };
        let mut beside = Vec::new();
        let mut in_sidecar = Status::default();
        if let Some(((path, _), text)) = self.context.sidecar.as_ref().zip(sidecar) {
            let (pairs, is_valid) = formats::sidecar(path, text);
            in_sidecar = Status::of_attributes(pairs.iter().map(|(k, v)| (&**k, &**v)), reader);
            if !is_valid {
                in_sidecar =
                    in_sidecar.or(|| Status::unknown(&format!("in {path}, which does not parse")));
            }
            beside = pairs;
        }
        let as_record =
            in_sidecar.clone().or(|| Status::of_record(&whole, stem_of(self.path), reader));

        let file = self.file(text, &tree, as_record.meaning);
        let Some(kind) = kinds::recognise(&file) else { return Ok(Vec::new()) };
        reader.plans_work = matches!(kind.genre, Genre::Epic | Genre::Spec);
        let mut base = artifact(&file, &kind);
        base.status = match kind.status_in {
            StatusIn::Record => as_record.or(|| status_of_folder(&file, &kind, reader)),
            // Ignore the sidecar: beside a plain README, it describes a chart, a plugin or the like.
            StatusIn::Header if kind.genre == Genre::Prose && !file.place.name().is_numbered() => {
                Status::of_header(&whole, reader)
            }
            StatusIn::Header => in_sidecar.or(|| Status::of_header(&whole, reader)),
            StatusIn::FrontMatter | StatusIn::Entries => {
                let attributes = tree.blocks.iter().filter(|block| block.shape == Shape::Attribute);
                Status::of_attributes(attributes.map(|b| (&*b.cells[0], &*b.cells[1])), reader)
            }
        };
        // "Work in progress" above a guide warns of gaps. It does not make the rules mere proposals.
        if kind.status_in == StatusIn::Header
            && base.status.meaning == Meaning::Open
            && !base.status.is_declared
        {
            base.status.meaning = Meaning::Unknown;
        }
        if base.identity.is_some() {
            let package = file.place.folder(kind.package);
            let origin = RecordLocation { place: &file.place, package, series: &base.folder };
            base.named_paths = named_paths::of(&tree.front_matter, &origin);
        }
        if kind.status_in == StatusIn::Entries {
            let entries = entries::split(&whole, reader);
            if entries.len() > limits::LOG_ENTRIES {
                return Err(format!("it has over {} entries", limits::LOG_ENTRIES));
            }
            if !entries.is_empty() {
                return Ok(self.log(&whole, &entries, &base, reader, &lines));
            }
            (base.genre, base.identity, base.siblings) = (Genre::Guide, None, None);
            base.status = Status::of_header(&whole, reader);
        }
        base.rules = check_rules::declared(&tree.front_matter);
        if let Some(identity) = &mut base.identity {
            identity.add_title(tree.title());
            base.references = supersession::references(&whole, self.path);
            base.references.extend(supersession::in_sidecar(&whole, self.path, &beside));
        }
        let mut document = document(base, &whole, reader, &lines);
        document.artifact.date = document.artifact.date.or_else(|| day_in_name(self.path));
        Ok(vec![document])
    }

    fn log(
        &self,
        log: &Part,
        entries: &[LogEntry],
        base: &Artifact,
        reader: Interpreter,
        lines: &LineStarts,
    ) -> Vec<Document> {
        // The status in the log's own header applies to the whole log.
        let preamble = entries.first().filter(|entry| entry.title.is_none());
        let whole = preamble.map(|entry| Part {
            title: log.title.filter(|title| entry.blocks.contains(title)),
            ..log.slice(entry.blocks.clone())
        });
        let whole = whole.map(|part| Status::of_header(&part, reader)).unwrap_or_default();
        let whole = base.status.clone().or(|| whole);
        let read = |entry: &LogEntry| {
            let part = log.slice(entry.blocks.clone());
            let mut artifact = Artifact {
                entry: Some(part.span()),
                siblings: Some(self.path.to_owned()),
                ..base.clone()
            };
            artifact.status = if whole.meaning.is_dead() {
                whole.clone()
            } else {
                entry.status.clone().or(|| Status { is_declared: false, ..whole.clone() })
            };
            match (&entry.title, &mut artifact.identity) {
                (Some(title), Some(identity)) => {
                    *identity =
                        RecordName { collection: self.path.to_owned(), ..RecordName::default() };
                    identity.series.extend(["adr", "decision"].map(str::to_owned));
                    identity.add_title(Some(title));
                    artifact.references = supersession::references(&part, self.path);
                }
                _ if entry.status.is_declared => return None,
                _ => (artifact.genre, artifact.identity) = (Genre::Guide, None),
            }
            let mut document = document(artifact, &part, reader, lines);
            document.artifact.title.clone_from(&entry.title);
            let says_something = document.passages.iter().any(|p| p.role.states_a_position());
            (says_something || entry.title.is_some()).then_some(document)
        };
        entries.iter().filter_map(read).collect()
    }

    fn file<'a>(&'a self, text: &'a str, tree: &'a Tree, declared: Meaning) -> CandidateFile<'a> {
        CandidateFile { place: Place::new(self.path), context: self.context, text, tree, declared }
    }
}

impl Artifact {
    /// Recomputes the passages from the file's text, as when it was first read. The error says why the text
    /// cannot be read.
    pub fn passages(&self, path: &str, text: &str) -> Result<Vec<Passage>, String> {
        let tree = formats::parse(path, text)?;
        let mut part = Part::whole(text, &tree);
        if let Some(span) = &self.entry {
            let index = |at| tree.blocks.partition_point(|block| block.range.start < at);
            part = part.slice(index(span.start)..index(span.end));
        }
        Ok(cutting::of(&part, self, &LineStarts::of(text)))
    }
}

fn artifact(file: &CandidateFile, kind: &SourceKind) -> Artifact {
    let place = &file.place;
    let folder = place.folder(kind.collection.unwrap_or(place.folders.len()));
    let identity = || {
        let name = place.name();
        let of_folder = name_words(folder.rsplit('/').next().unwrap_or_default()).pop();
        let of_kind =
            if kind.genre == Genre::Adr { &["adr", "decision"][..] } else { &["rfc", "proposal"] };
        let series = of_kind.iter().map(|word| (*word).to_owned()).chain(name.series);
        RecordName {
            collection: folder.to_owned(),
            series: series
                .chain(of_folder.map(|word| word.trim_end_matches('s').to_owned()))
                .collect(),
            number: name.number,
            names: vec![slug(stem_of(place.path))],
        }
    };
    let own_folder = usize::from(place.has_own_folder());
    Artifact {
        kind: kind.name.to_owned(),
        citation: kind.citation.clone(),
        genre: kind.genre,
        caveat: kind.caveat.clone(),
        is_confirmed: file.context.taught.as_ref().is_some_and(|taught| taught.confirmed.is_some()),
        scope: kind.scope.clone(),
        depth: kind.depth,
        folder: folder.to_owned(),
        // Discussion papers do not show whether the team gives its records a status.
        siblings: (kind.genre.is_record() && kind.caveat != Some(Caveat::Unaccepted))
            .then(|| place.folder(place.folders.len() - own_folder).to_owned()),
        identity: kind.genre.is_record().then(identity),
        ..Artifact::default()
    }
}

fn document(
    mut artifact: Artifact,
    part: &Part,
    reader: Interpreter,
    lines: &LineStarts,
) -> Document {
    artifact.title = part.title.map(|title| part.blocks[title].heading().to_owned());
    // A site's template fills such a heading in from the front matter.
    if artifact
        .title
        .as_deref()
        .is_some_and(|title| title.starts_with("<%") || title.starts_with("{{"))
    {
        artifact.title = part.tree.attribute("title").map(str::to_owned);
    }
    artifact.date = part.date();
    artifact.ended = ended(part, artifact.genre, reader);
    let is_silent =
        (artifact.is_ignored() || artifact.status.meaning.is_dead()) && !artifact.is_dead_record();
    let passages = if is_silent { Vec::new() } else { cutting::of(part, &artifact, lines) };
    Document { artifact, passages }
}

/// The status that a folder such as `accepted/` gives to a record that declares none.
fn status_of_folder(file: &CandidateFile, kind: &SourceKind, reader: Interpreter) -> Status {
    let folders = &file.place.folders[kind.collection.unwrap_or(0).saturating_sub(1)..];
    folders
        .iter()
        .map(|name| Status::of_group(name, reader))
        .rfind(|s| s.label.is_some())
        .unwrap_or_default()
}

/// The ranges of the sections, decision rows and decision items that have their own dead status.
fn ended(part: &Part, genre: Genre, reader: Interpreter) -> Vec<Range<usize>> {
    let mut ended = Vec::new();
    for (index, heading) in
        part.blocks.iter().enumerate().filter(|(index, _)| Some(*index) != part.title)
    {
        let Some(level) = heading.level().filter(|_| !heading.is_label()) else { continue };
        let length = |within: &dyn Fn(usize) -> bool| {
            part.blocks[index + 1..]
                .iter()
                .take_while(|next| next.level().is_none_or(within))
                .count()
        };
        let own = part.slice(index..index + length(&|_| false).min(4) + 1);
        if !is_status_key(heading.heading()) && Status::of_section(&own, reader).meaning.is_dead() {
            ended.push(part.slice(index..index + length(&|next| next > level) + 1).span());
        }
    }
    let lists_decisions = |entry: &LogEntry| {
        let block = &part.blocks[entry.blocks.start];
        let frame = format!("{} {}", block.heading(), block.lead_in.as_deref().unwrap_or_default());
        genre.is_record() || words(&frame).iter().any(|word| is_among(word, "decision decisions"))
    };
    if part.blocks.len() > 1 {
        let dead = entries::marked_runs(part, reader)
            .into_iter()
            .filter(|run| run.status.meaning.is_dead());
        ended.extend(dead.filter(lists_decisions).map(|run| part.slice(run.blocks).span()));
    }
    ended
}

/// The passages of a prose page in a store, or of a run's intent.
pub fn page_passages(text: &str) -> Vec<Passage> {
    Artifact::default().passages("page.md", text).unwrap_or_default()
}

/// A page's title and prose, with no markup.
pub fn summary(text: &str) -> String {
    let blocks = formats::parse("page.md", text).unwrap_or_default().blocks;
    let line = |block: &formats::Block| match block.shape {
        Shape::Attribute | Shape::Header => None,
        Shape::Heading(_) => Some(format!("{}:", block.heading())),
        _ => Some(plain(&text[block.range.clone()])),
    };
    blocks.iter().filter_map(line).collect::<Vec<_>>().join(" ")
}

/// The status of a page that calls itself a draft, a proposal or the like.
pub fn void_status(text: &str) -> Option<String> {
    let tree =
        formats::parse("page.md", text).ok().filter(|_| text.to_lowercase().contains("status"))?;
    let reader = Interpreter::USUAL;
    let status = Status::of_header(&Part::whole(text, &tree), reader);
    status.label.filter(|_| status.meaning.is_dead())
}
