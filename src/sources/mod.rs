//! Where decisions come from: a repository's committed documents.
//!
//! ```text
//! file → format (block tree) → kind (citation, scope) → status → passages
//! ```
//!
//! [`formats`] and [`kinds`] are the two extension points. The module is pure: paths and text in, values out.
//! Effects between records, such as supersession, need all records, so the index resolves them.

mod artifact;
mod authors;
mod caveats;
mod check_rules;
mod code_blocks;
pub mod codeowners;
mod context;
mod cutting;
mod dates;
mod entries;
mod fields;
mod formats;
mod imports;
mod kinds;
mod layout;
mod name;
mod named_paths;
mod part;
mod passage;
mod place;
mod pointers;
mod read;
mod references;
mod roles;
mod scope;
mod sections;
mod status;
mod status_words;
mod stored_as;
mod supersession;
mod taught;
mod translations;
mod weight;
mod words;

#[cfg(test)]
mod cost;
#[cfg(test)]
mod tests;

pub use artifact::{Artifact, Caveat, Document, Genre, is_telling};
pub use authors::named_authors;
pub use check_rules::{DocumentRule, checked_rule, compile};
pub use context::FileContext;
pub use formats::{DocumentFormat, body_start, decided_clause, is_document, plain};
pub use layout::{FileContexts, Layout, SourceConfig};
pub use name::stem_of;
pub use passage::{Passage, Role, is_lead_in};
pub use place::resolve;
pub use read::{SourceFile, page_passages, summary, void_status};
pub use references::references;
pub use scope::{
    checked_glob, coverage, covers, fixed_folder, glob, is_in_scope, of_folder, scope_coverage,
    split_glob,
};
pub use status::{Meaning, TeamWords};
pub use stored_as::StoredAs;
pub use supersession::{RecordName, ReferenceTarget, Relation};
pub use taught::Taught;
