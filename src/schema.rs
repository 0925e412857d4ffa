//! JSON Schemas of what the commands and the MCP tools take and give.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

pub fn of_input<T: JsonSchema>() -> Map<String, Value> {
    generate::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

pub fn of_output<T: JsonSchema>() -> Map<String, Value> {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
}

/// With no references and no formats such as `uint32`, which some clients do not know.
fn generate<T: JsonSchema>(settings: SchemaSettings) -> Map<String, Value> {
    let plain =
        settings.with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let without_formats = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format")));
    let schema = plain.with_transform(without_formats).into_generator().into_root_schema_for::<T>();
    let mut fields = schema.as_object().cloned().unwrap_or_default();
    fields.shift_remove("title");
    fields.shift_remove("description");
    fields
}
