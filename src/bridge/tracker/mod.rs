//! A project's issues, pull requests and people, in one shape for the three forges.

mod api;
mod discussions;
mod issues;
mod people;
mod pulls;
mod settings;
mod target;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::sharing::Forge;
use api::Api;
pub use discussions::{Discussion, Post};
pub use issues::{Comment, ForgeIssue};
pub use people::User;
pub use pulls::{Pull, PullState};
pub use settings::{Requirement, RequirementState};
pub use target::TrackerAddress;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Tracker {
    api: Api,
    pub forge: Forge,
    /// The project's path in the API.
    root: String,
    label: OnceCell<Value>,
    writers: RefCell<HashMap<String, bool>>,
}

impl Tracker {
    pub fn new(target: TrackerAddress) -> Self {
        let root = match target.forge {
            Forge::Gitlab => format!("projects/{}", escaped(&target.project)),
            _ => format!("repos/{}", target.project),
        };
        Self {
            forge: target.forge,
            root,
            api: Api::new(target),
            label: OnceCell::new(),
            writers: RefCell::default(),
        }
    }
}

fn escaped(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Reads a field that forges name differently: the value of the first key, or of the second if that is null.
fn first<'v>(object: &'v Value, keys: [&str; 2]) -> &'v Value {
    if object[keys[0]].is_null() { &object[keys[1]] } else { &object[keys[0]] }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
