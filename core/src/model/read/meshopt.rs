//! Inflates the buffer views that meshopt has compressed, as gltfpack does with `-c`.

use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

use super::document::{Compressed, CompressionFilter, CompressionMode};
use super::edit::remove;
use super::{Asset, Budget, MAX_BYTES, Result, malformed};

/// Any file may inflate to this many bytes, and a larger one to so many times its own size.
const FREE_BYTES: u64 = 64 << 20;
const MAX_RATIO: u64 = 32;

impl Asset {
    /// Gives each such view a buffer of its own, so that nothing later knows of the compression.
    pub(super) fn inflate_views(&mut self) -> Result<()> {
        let limit = (FREE_BYTES + MAX_RATIO * self.stored_bytes()).min(MAX_BYTES);
        let mut budget = Budget::new("the size in bytes of the inflated buffers", limit);
        for (index, view) in self.document.buffer_views.iter_mut().enumerate() {
            let Some(compressed) = view.extensions.meshopt.take() else { continue };
            budget.spend(compressed.count.saturating_mul(compressed.byte_stride))?;
            let bytes = inflate(&compressed, &self.buffers).map_err(|cause| {
                malformed(
                    format_args!("/bufferViews/{index}"),
                    format_args!("its meshopt data {cause}"),
                )
            })?;
            (view.buffer, view.byte_offset) = (self.buffers.len(), 0);
            self.buffers.push(bytes);
            let json = &mut self.json["bufferViews"][index];
            remove(json, "extensions");
            json["buffer"] = json!(view.buffer);
            json["byteOffset"] = json!(0);
        }
        Ok(())
    }
}

fn inflate(compressed: &Compressed, buffers: &[Vec<u8>]) -> Result<Vec<u8>, String> {
    let &Compressed { buffer, byte_offset, byte_length, byte_stride, count, .. } = compressed;
    let source = buffers.get(buffer).and_then(|bytes| bytes.get(byte_offset..)?.get(..byte_length));
    let source = source.ok_or("runs past the end of its buffer")?;
    let workspace = &mut Workspace::default();
    let decode = match compressed.mode {
        CompressionMode::Attributes => codec::decode_vertex_buffer,
        CompressionMode::Triangles => codec::decode_index_buffer,
        CompressionMode::Indices => codec::decode_index_sequence,
    };
    let damaged = |cause| format!("is damaged: {cause}");
    let mut bytes = decode(count, byte_stride, source, workspace).map_err(damaged)?;
    let unfilter = match compressed.filter {
        CompressionFilter::None => return Ok(bytes),
        CompressionFilter::Octahedral => codec::decode_filter_oct,
        CompressionFilter::Quaternion => codec::decode_filter_quat,
        CompressionFilter::Exponential => codec::decode_filter_exp,
        CompressionFilter::Color => codec::decode_filter_color,
    };
    unfilter(&mut bytes, count, byte_stride, workspace).map_err(damaged)?;
    Ok(bytes)
}
