//! JSON Schemas for the input and output of the commands and the MCP tools.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

/// Schema settings that omit formats such as `uint32`, which validators do not recognise.
pub fn settings() -> SchemaSettings {
    SchemaSettings::draft2020_12()
        .with_transform(RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format"))))
}

/// The schema of an input type, with references inlined because some clients do not follow them.
pub fn of_input<T: JsonSchema>() -> Map<String, Value> {
    let inline = settings()
        .for_deserialize()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut fields = inline
        .into_generator()
        .into_root_schema_for::<T>()
        .as_object()
        .cloned()
        .unwrap_or_default();
    fields.shift_remove("title");
    fields.shift_remove("description");
    fields
}
