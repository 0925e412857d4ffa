//! The `site` command: writes the static site, or serves it.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use crate::base::git::{LocalFile, Repo};
use crate::base::{Error, Result, clock};
use crate::site::{self, Published, SiteServer};

#[derive(Args)]
pub struct SiteArgs {
    /// The folder to write the site to [default: a folder inside .git]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Serve the site to this machine only, until interrupted, and rebuild it after a new decision or commit
    #[arg(long)]
    serve: bool,
    /// The port for --serve [default: any free port]
    #[arg(long, requires = "serve")]
    port: Option<u16>,
}

impl SiteArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        let mut built_from = state_of(knowledge.stores.repo())?;
        let files = site::build(&knowledge)?;
        let usual = knowledge.stores.repo().local_file(LocalFile::Site);
        if self.out.is_some() || !self.serve {
            let published = site::write(&files, self.out.as_ref().unwrap_or(&usual))?;
            console.emit(&published, |published: &Published| {
                vec![format!("Wrote {}", published.index.display())]
            })?;
        }
        if self.serve {
            let server = SiteServer::bind(self.port.unwrap_or(0))?;
            console.flush_warnings();
            console.note(&format!("Serving {}", server.url()));
            let mut rebuilt = || {
                let knowledge = console.knowledge()?;
                let now = state_of(knowledge.stores.repo())?;
                let files = (now != built_from).then(|| site::build(&knowledge)).transpose()?;
                built_from = now;
                Ok(files)
            };
            server.serve(files, || {
                let files = rebuilt().map_err(|error: Error| {
                    console.warnings.add(error.so("the site stays as it was"))
                });
                console.flush_warnings();
                files.ok().flatten()
            });
        }
        Ok(Exit::Yes)
    }
}

/// What the site depends on: the refs, and today's date, because decisions expire.
fn state_of(repo: &Repo) -> Result<impl PartialEq + use<>> {
    Ok((repo.refs_under("refs/")?, repo.read_ref("HEAD")?, clock::today()))
}
