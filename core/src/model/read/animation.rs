//! Checks skins and animations, which a [`Model`](crate::model::Model) drops but an engine loads.

use super::accessor::Range;
use super::document::{Animation, Channel, Component, Interpolation, Shape};
use super::{Asset, Result, malformed, require};

/// Engines resample tracks this often in a second, so a long one costs as much as a dense one.
const RESAMPLING_RATE: f64 = 30.0;

impl Asset {
    /// `joints` is how many each mesh needs.
    pub(super) fn check_skins(&self, ranges: &[Range], joints: &[usize]) -> Result<()> {
        let document = &self.document;
        let mut budget = self.number_budget();
        let mut last_skin = vec![None; document.nodes.len()];
        for (index, skin) in document.skins.iter().enumerate() {
            let place = format_args!("/skins/{index}");
            let are_distinct =
                skin.joints.iter().all(|&joint| last_skin[joint].replace(index) != Some(index));
            require(are_distinct, place, "it needs joints, each listed once")?;
            if let Some(at) = skin.inverse_bind_matrices {
                let matrices = &document.accessors[at];
                let is_sound = matrices.shape == Shape::Mat4
                    && matrices.component_type == Component::F32
                    && ranges[at].finite;
                require(
                    is_sound && matrices.count >= skin.joints.len(),
                    place,
                    "it needs a finite inverse bind matrix for each joint",
                )?;
                budget.spend(matrices.numbers())?;
            }
        }
        for (index, node) in document.nodes.iter().enumerate() {
            let Some((skin, mesh)) = node.skin.zip(node.mesh) else { continue };
            let place = format_args!("/nodes/{index}");
            let found = document.skins[skin].joints.len();
            let needed = joints[mesh];
            require(
                needed <= found,
                place,
                format_args!("its mesh uses {needed} joints, but its skin has {found}"),
            )?;
        }
        Ok(())
    }

    pub(super) fn check_animations(&self, ranges: &[Range]) -> Result<()> {
        let accessors = &self.document.accessors;
        let mut budget = self.number_budget();
        for (index, animation) in self.document.animations.iter().enumerate() {
            for (at, sampler) in animation.samplers.iter().enumerate() {
                let place = format_args!("/animations/{index}/samplers/{at}");
                let times = &accessors[sampler.input];
                let range = &ranges[sampler.input];
                let are_floats =
                    times.shape == Shape::Scalar && times.component_type == Component::F32;
                require(
                    are_floats && range.finite && range.ascending,
                    place,
                    "its times must be floats that rise",
                )?;
                require(ranges[sampler.output].finite, place, "its values are not finite")?;
            }
            let times = || animation.samplers.iter().map(|sampler| &ranges[sampler.input]);
            let start = times().map(|range| range.least).fold(0.0, f64::min);
            let end = times().map(|range| range.greatest).fold(0.0, f64::max);
            let frames = ((end - start) * RESAMPLING_RATE) as usize;
            for (at, channel) in animation.channels.iter().enumerate() {
                let numbers = self.check_channel(animation, channel, frames);
                budget.spend(numbers.map_err(|cause| {
                    malformed(format_args!("/animations/{index}/channels/{at}"), cause)
                })?)?;
            }
        }
        Ok(())
    }

    /// Returns how many numbers the channel unpacks to.
    fn check_channel(
        &self,
        animation: &Animation,
        channel: &Channel,
        frames: usize,
    ) -> Result<usize, &'static str> {
        let document = &self.document;
        let sampler =
            animation.samplers.get(channel.sampler).ok_or("its sampler does not exist")?;
        let times = &document.accessors[sampler.input];
        let values = &document.accessors[sampler.output];
        let mesh = channel.target.node.and_then(|node| document.nodes[node].mesh);
        let (shape, per_key) = match &*channel.target.path {
            "rotation" => (Shape::Vec4, 1),
            "weights" => {
                (Shape::Scalar, mesh.map_or(0, |mesh| document.meshes[mesh].morph_targets()))
            }
            _ => (Shape::Vec3, 1),
        };
        let tangents = if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.shape != shape || values.count != times.count.saturating_mul(per_key * tangents) {
            return Err("its values do not match its times in type or number");
        }
        Ok(values.numbers().max(frames.saturating_mul(per_key.max(4))))
    }
}
