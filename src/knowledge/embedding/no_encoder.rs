//! Takes the place of `encoder.rs` in a build without the feature `search`.

use std::path::Path;

pub enum Encoder {}

impl Encoder {
    pub fn read(_: &Path) -> Result<Self, &'static str> {
        Err("this program was built without the feature `search`")
    }

    pub fn mean_of(&self, _: &str) -> Result<Vec<f32>, &'static str> {
        match *self {}
    }
}
