//! Installs the user's search model. There is one for each user, shared by all their repositories.

use std::fs;
use std::path::{Path, PathBuf};

use super::hub::OfferedModel;
use super::{CONFIG, ModelFolder, POOLING, TOKENIZER, WEIGHTS};
use crate::base::paths::real_path;
use crate::base::{Context, Error, Result, files, text};

/// The file that says which model is installed.
const LABEL: &str = "name.txt";

#[derive(Debug, Clone)]
pub enum ModelOrigin {
    Hub(OfferedModel),
    Folder(PathBuf),
}

impl ModelOrigin {
    pub fn name(&self) -> String {
        match self {
            Self::Hub(offered) => offered.pinned().name.to_owned(),
            Self::Folder(path) => name_of(path),
        }
    }
}

impl ModelFolder {
    pub fn name(&self) -> String {
        name_of(&self.path)
    }
}

fn name_of(folder: &Path) -> String {
    let label = fs::read_to_string(folder.join(LABEL));
    let own = || real_path(folder).file_name().unwrap_or_default().display().to_string();
    text::one_line(&label.unwrap_or_else(|_| own()))
}

/// `None` if no model is installed.
pub fn installed_folder() -> Option<PathBuf> {
    place().ok().filter(|folder| folder.exists())
}

fn place() -> Result<PathBuf> {
    let data = files::data_folder().ok_or_else(|| {
        Error::failure("there is no home folder to keep the model in").hint("set XDG_DATA_HOME")
    })?;
    Ok(data.join("git-oracle").join("search-model"))
}

/// Installs a model. The previous model stays until the new one is complete and has been checked.
pub fn install(origin: &ModelOrigin) -> Result<ModelFolder> {
    if !cfg!(feature = "search") {
        return Err(Error::refused("this program was built without the search model")
            .hint("install it again without --no-default-features"));
    }
    let place = place()?;
    let parent = place.parent().unwrap_or(&place);
    let attempt = format!("write {}", place.display());
    fs::create_dir_all(parent).context(&attempt)?;
    let staging = tempfile::tempdir_in(parent).context(&attempt)?;
    let new = staging.path().join("new");
    fs::create_dir(&new).context(&attempt)?;
    match origin {
        ModelOrigin::Hub(offered) => offered.pinned().fetch_into(&new)?,
        ModelOrigin::Folder(path) => {
            ModelFolder::open(path)?.load()?.embed("A trial.")?;
            for file in [CONFIG, TOKENIZER, WEIGHTS] {
                fs::copy(path.join(file), new.join(file)).context(&attempt)?;
            }
            if let Some(pooling) = files::read(&path.join(POOLING)).context(&attempt)? {
                files::write(&new.join(POOLING), &pooling, files::PLAIN).context(&attempt)?;
            }
        }
    }
    fs::write(new.join(LABEL), origin.name()).context(&attempt)?;
    if place.exists() {
        fs::rename(&place, staging.path().join("old")).context(&attempt)?;
    }
    fs::rename(new, &place).context(&attempt)?;
    ModelFolder::open(&place)
}

pub fn uninstall(folder: &Path) -> Result<()> {
    fs::remove_dir_all(folder).context(format_args!("remove {}", folder.display()))
}
