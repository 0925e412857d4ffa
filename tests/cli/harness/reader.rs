//! A scripted model as the reader.

use super::Repo;

/// A reader that logs each prompt, and replies with `first` and then with `later`.
pub fn script(repo: &Repo, first: &str, later: &str) {
    repo.write(".git/reply", first);
    repo.write(".git/later", later);
    repo.write(".git/prompts", "");
    repo.git("config oracle.reader.command 'cat >>.git/prompts; echo CALL >>.git/prompts; cat .git/reply; cp .git/later .git/reply'");
    repo.git("config oracle.reader.model scripted");
}

pub fn calls(repo: &Repo) -> usize {
    repo.read(".git/prompts").matches("CALL").count()
}
