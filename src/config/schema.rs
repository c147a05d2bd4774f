//! The JSON Schema of `orc.toml`, for editors.
//!
//! A test derives it from the types and their comments, so the generator itself needs no code for that.

/// The schema.
pub const SCHEMA: &str = include_str!("orc.schema.json");

/// Where a crate has it.
pub const SCHEMA_FILE: &str = ".orc/schema.json";

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use schemars::generate::SchemaSettings;
    use schemars::transform::RecursiveTransform;
    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
    use serde_json::{Value, json};

    use super::super::{Config, Edition, OneOrMore, OperationSettings, Stated};

    macro_rules! by_hand {
        ($ty:ident, |$generator:pat_param| $schema:tt) => {
            impl JsonSchema for $ty {
                fn schema_name() -> Cow<'static, str> {
                    stringify!($ty).into()
                }

                fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                    json_schema!($schema)
                }
            }
        };
    }

    by_hand!(OneOrMore, |_| {"type": ["string", "array"], "items": {"type": "string"}});
    by_hand!(Edition, |_| {"enum": [1, 2]});
    by_hand!(Stated, |all| {"anyOf": [{"type": "boolean"}, all.subschema_for::<OperationSettings>()]});

    /// TOML has no null, so an optional setting is simply absent.
    fn without_null(schema: &mut Schema) {
        let Some(schema) = schema.as_object_mut() else { return };
        let is_rusts = |value: &Value| value.as_str().is_some_and(|it| it.contains("int"));
        schema.retain(|key, value| match key.as_str() {
            "default" => !value.is_null(),
            "format" => !is_rusts(value),
            _ => true,
        });
        for key in ["type", "anyOf"] {
            if let Some(Value::Array(choices)) = schema.get_mut(key) {
                choices.retain(|it| *it != json!("null") && *it != json!({"type": "null"}));
                if let ("type", [only]) = (key, &choices[..]) {
                    schema[key] = only.clone();
                }
            }
        }
    }

    #[test]
    fn the_schema_is_that_of_the_types() {
        let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
        let mut schema = settings.into_generator().into_root_schema_for::<Config>().to_value();
        schema["title"] = "orc.toml".into();
        schema["properties"]["version"]["enum"] = json!([super::super::VERSION]);
        // serde takes these as other spellings.
        let rule = &mut schema["definitions"]["RoleRule"];
        for (ours, theirs) in [("api-groups", "apiGroups"), ("resource-names", "resourceNames")] {
            rule["properties"][theirs] = rule["properties"][ours].clone();
        }
        rule["required"] = json!(["resources", "verbs"]);
        rule["anyOf"] = json!([{"required": ["api-groups"]}, {"required": ["apiGroups"]}]);
        let external = &mut schema["definitions"]["External"]["properties"];
        external["version"] = external["api-version"].clone();

        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/config/orc.schema.json");
            return std::fs::write(path, text).unwrap();
        }
        let stored = crate::text::normalize(super::SCHEMA);
        assert!(
            text == stored,
            "run `INSTA_UPDATE=always cargo test --lib schema`, and read the diff"
        );
    }
}
