//! Checks a document against the few keywords of JSON Schema that ours uses.

use serde_json::Value;

/// The error is the path of what is wrong.
pub fn check(schema: &Value, document: &Value) -> Result<(), String> {
    fits(schema, schema, document)
}

fn fits(root: &Value, schema: &Value, value: &Value) -> Result<(), String> {
    let Value::Object(keywords) = schema else { return Err(String::new()) };
    for (keyword, rule) in keywords {
        let listed = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
        let length = value.as_array().map(|items| items.len() as u64);
        let holds = match keyword.as_str() {
            "$ref" => {
                fits(root, root.pointer(&rule.as_str().unwrap()[1..]).expect("a definition"), value).map(|()| true)?
            }
            "allOf" => listed.iter().try_for_each(|part| fits(root, part, value)).map(|()| true)?,
            "anyOf" => {
                let errors: Option<Vec<String>> = listed.iter().map(|part| fits(root, part, value).err()).collect();
                errors.and_then(|errors| errors.into_iter().max_by_key(String::len)).map_or(Ok(true), Err)?
            }
            "type" => listed.iter().any(|name| name == type_of(value)),
            "enum" | "const" => listed.contains(value),
            "required" => listed.iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "minItems" => length.is_none() || length >= rule.as_u64(),
            "maxItems" => length <= rule.as_u64(),
            // Those of `if` and `then` only offer completions.
            "properties"
            | "additionalProperties"
            | "items"
            | "description"
            | "examples"
            | "definitions"
            | "if"
            | "then" => true,
            _ => panic!("`{keyword}` is not checked"),
        };
        if !holds {
            return Err(String::new());
        }
    }
    for (place, item) in value.as_array().into_iter().flatten().enumerate() {
        schema.get("items").map_or(Ok(()), |rule| fits(root, rule, item)).map_err(|path| format!("/{place}{path}"))?;
    }
    for (key, item) in value.as_object().into_iter().flatten() {
        let rule = schema["properties"].get(key).or(schema.get("additionalProperties"));
        rule.map_or(Ok(()), |rule| fits(root, rule, item)).map_err(|path| format!("/{key}{path}"))?;
    }
    Ok(())
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
