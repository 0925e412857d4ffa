//! The files that an agent's guide brings in with `@path`.

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

/// A guide with more `@` names than this is listing something else, such as people.
const MOST: usize = 200;

/// The imported paths, as written. Skips paths in code, which agents do not follow, and paths in a home
/// folder, which are not the team's.
pub fn in_guide(markdown: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut is_code = false;
    for event in TextMergeStream::new(Parser::new(markdown)) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(text) if !is_code => {
                let words = text.split_whitespace().map(|word| word.trim_start_matches('('));
                let named = words.filter_map(|word| word.strip_prefix('@')?.split('#').next());
                let named = named.map(|path| path.trim_end_matches(['.', ',', ';', ':', ')']));
                paths.extend(named.filter(|path| !path.starts_with(['~', '/'])).map(str::to_owned));
            }
            _ => {}
        }
    }
    paths.truncate(MOST);
    paths
}
