//! From the bytes of `scene.json` to JSON, as a browser would read it.

use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::bundle::{MANIFEST, Report};
use crate::recipe::{decode, explain};

pub(in crate::bundle) const MAX_BYTES: u64 = 4 << 20;
/// A parsed value is far larger than its text.
const MAX_VALUES: usize = 1 << 16;

pub(in crate::bundle) fn parse(bytes: &[u8], report: &mut Report) -> Option<Value> {
    let parsed = read(bytes, report);
    parsed.inspect_err(|cause| report.error("invalid_scene_json", MANIFEST, cause)).ok()
}

fn read(bytes: &[u8], report: &mut Report) -> Result<Value, String> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("it is larger than {MAX_BYTES} bytes"));
    }
    let text = decode(bytes)?;
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        let message = format!(
            "it is {} with a byte-order mark, which Vrata refuses: save it as UTF-8 without one",
            encoding.name()
        );
        report.warn("scene_json_byte_order_mark", MANIFEST, message);
    }
    let mut builder = ValueBuilder { values: 0, report };
    let mut reader = serde_json::Deserializer::from_str(&text);
    let value = builder.deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    value.map_err(|cause| format!("it is not valid JSON: {}", explain(&cause, &text)))
}

/// Builds a [`Value`] as serde does, but within a limit, and warns of keys that hide one another.
struct ValueBuilder<'a> {
    values: usize,
    report: &'a mut Report,
}

impl<'de> DeserializeSeed<'de> for &mut ValueBuilder<'_> {
    type Value = Value;

    fn deserialize<D: serde::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(D::Error::custom(format_args!("it has more than {MAX_VALUES} values")));
        }
        reader.deserialize_any(self)
    }
}

macro_rules! plain_values {
    ($($method:ident($kind:ty)),*) => {
        $(fn $method<E>(self, value: $kind) -> Result<Value, E> { Ok(value.into()) })*
    };
}

impl<'de> Visitor<'de> for &mut ValueBuilder<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    plain_values!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(&mut *self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = serde_json::Map::new();
        while let Some(key) = members.next_key::<String>()? {
            if object.contains_key(&key) {
                let message =
                    format!("an object has the key {key:?} twice, and only the last counts");
                self.report.warn("duplicate_scene_json_key", MANIFEST, message);
            }
            object.insert(key, members.next_value_seed(&mut *self)?);
        }
        Ok(object.into())
    }
}
