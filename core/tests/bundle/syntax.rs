//! A manifest, a model and a recipe name the same slips in the same words.

use groundwork_core::bundle::Manifest;
use groundwork_core::city::Recipe;

use crate::gltf::read_bytes;

#[test]
fn what_only_other_languages_allow_is_quoted_with_its_line() {
    let slips = [
        ("{\n// Mine\n}", "line 2 column 1, where it has \"// Mine"),
        ("{\r\n\"$schema\": \"é#\" /* Mine */ }", "where it has \"/* Mine */"),
        ("{\n\"version\": NaN }", "line 2 column 12, where it has \"NaN"),
        ("{ 'version': 1 }", "where it has \"'version'"),
        ("{ “version”: 1 }", "where it has \"“version”"),
        ("{\n\u{a0}\"version\": 1 }", "line 2 column 1, where it has \"\\u{a0}"),
    ];
    for (text, words) in slips {
        let messages = [
            Manifest::from_json(text.as_bytes()).unwrap_err().to_string(),
            read_bytes(text.as_bytes()).unwrap_err().to_string(),
            Recipe::from_json(text.as_bytes()).unwrap_err().to_string(),
        ];
        assert!(messages.iter().all(|message| message.contains(words)), "{messages:#?}");
    }
}

#[test]
fn a_recipe_asks_for_numbers_in_plain_words() {
    let refusal = |text: &str| Recipe::from_json(text.as_bytes()).unwrap_err().to_string();
    assert!(refusal(r#"{ "land": { "width": "9" } }"#).contains("expected a number at line 1"));
    assert!(refusal(r#"{ "city": { "seed": -1 } }"#).contains("expected a whole number from 0"));
}
