//! The admin token, which is never shown.

use serde_json::Value;
use ureq::http::HeaderValue;

use super::Failure;

const VARIABLE: &str = "VRATA_ADMIN_TOKEN";

/// It has neither `Debug` nor `Display`, so that it cannot be printed by mistake.
pub struct Token(String);

impl Token {
    /// A secret that was pasted or read from a file often ends in a line break.
    pub fn from_environment() -> Self {
        Self(std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().trim().into())
    }

    pub(super) fn header(&self) -> Result<HeaderValue, Failure> {
        let refuse = |fault: &str| Failure::new("no_token", format!("{VARIABLE} {fault}"));
        if self.0.is_empty() {
            return Err(refuse(
                "is not set: put the server's admin token in that environment variable",
            ));
        }
        let header = HeaderValue::from_str(&self.0).ok().filter(|_| self.0.is_ascii());
        let mut header =
            header.ok_or_else(|| refuse("has a character that cannot be sent in a header"))?;
        header.set_sensitive(true);
        Ok(header)
    }

    pub fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) if !self.0.is_empty() => *text = text.replace(&self.0, "[token]"),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.hide_in(member)),
            _ => {}
        }
    }
}
