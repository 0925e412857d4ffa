//! Identifies programs by name.

use super::word::ShellWord;

/// A program's name in lower case, without its directory or `.exe`.
pub fn program_name(word: &ShellWord) -> String {
    let name = word.text.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    name.strip_suffix(".exe").map_or(name.clone(), str::to_owned)
}

/// Whether `word` is a bare name or is in a standard directory. `./git`, for example, could be any program.
pub fn is_usual_program(word: &ShellWord) -> bool {
    const FOLDERS: [&str; 6] =
        ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];
    word.text.rsplit_once('/').is_none_or(|(folder, _)| FOLDERS.contains(&folder))
}

/// Whether `name` is one of the words of `list`.
pub fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}
