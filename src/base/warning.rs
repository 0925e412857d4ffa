//! Warnings: problems that the user should know about, but that did not stop the operation.

use std::cell::RefCell;

use super::error::Error;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    pub hints: Vec<String>,
}

impl Warning {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hints: Vec::new() }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }
}

/// An error becomes a warning when the operation can do without the step that failed.
impl From<Error> for Warning {
    fn from(Error { message, hints, .. }: Error) -> Self {
        Self { message, hints }
    }
}

/// The warnings of one operation. A front end shows them beside the result.
#[derive(Debug, Default)]
pub struct Warnings(RefCell<Vec<Warning>>);

impl Warnings {
    /// Adds a warning unless it is a duplicate, which happens when work is retried after a race.
    pub fn add(&self, warning: impl Into<Warning>) {
        let warning = warning.into();
        let mut warnings = self.0.borrow_mut();
        if !warnings.iter().any(|known| known.message == warning.message) {
            warnings.push(warning);
        }
    }

    pub fn take(&self) -> Vec<Warning> {
        self.0.take()
    }
}
