//! Checks that the accessors of each primitive agree with one another.

use super::accessor::Range;
use super::document::{FAN, Primitive, Shape};
use super::{Asset, Result, malformed, require};

impl Asset {
    /// Returns how many joints each mesh needs of a skin.
    pub(super) fn check_meshes(&self, ranges: &[Range]) -> Result<Vec<usize>> {
        let mut budget = self.number_budget();
        let mut joints = Vec::new();
        for (index, mesh) in self.document.meshes.iter().enumerate() {
            let place = format_args!("/meshes/{index}");
            let targets = mesh.morph_targets();
            let mut needed = 0;
            for (at, primitive) in mesh.primitives.iter().enumerate() {
                let place = format_args!("{place}/primitives/{at}");
                require(
                    primitive.targets.len() == targets,
                    place,
                    "it must have as many morph targets as the first",
                )?;
                self.check_primitive(primitive, ranges).map_err(|cause| malformed(place, cause))?;
                // A loader unpacks a shared accessor once for each primitive.
                let used = primitive
                    .targets
                    .iter()
                    .chain([&primitive.attributes])
                    .flat_map(|each| each.values());
                for &accessor in used.chain(&primitive.indices) {
                    budget.spend(self.document.accessors[accessor].numbers())?;
                }
                let sets =
                    primitive.attributes.iter().filter(|(name, _)| name.starts_with("JOINTS_"));
                needed = sets
                    .map(|(_, &set)| (ranges[set].greatest as usize).saturating_add(1))
                    .fold(needed, usize::max);
            }
            joints.push(needed);
        }
        Ok(joints)
    }

    fn check_primitive(&self, primitive: &Primitive, ranges: &[Range]) -> Result<(), String> {
        let accessors = &self.document.accessors;
        let attributes = &primitive.attributes;
        let vertices = accessors[attributes["POSITION"]].count;
        let morphs = primitive.targets.iter().flatten().map(|attribute| (attribute, true));
        for ((name, &index), is_morph) in
            attributes.iter().map(|attribute| (attribute, false)).chain(morphs)
        {
            let accessor = &accessors[index];
            let kind = name.split_once('_').map_or(name.as_str(), |(kind, _set)| kind);
            let fits = match kind {
                "POSITION" | "NORMAL" => accessor.shape == Shape::Vec3,
                "TANGENT" => accessor.shape == if is_morph { Shape::Vec3 } else { Shape::Vec4 },
                "TEXCOORD" => accessor.shape == Shape::Vec2,
                "COLOR" => matches!(accessor.shape, Shape::Vec3 | Shape::Vec4),
                "JOINTS" => accessor.shape == Shape::Vec4 && accessor.is_index(),
                "WEIGHTS" => accessor.shape == Shape::Vec4,
                _ => true,
            };
            if !fits {
                return Err(format!("its {name} has the wrong type"));
            }
            if accessor.count != vertices {
                return Err(format!(
                    "its {name} has {} elements for {vertices} vertices",
                    accessor.count
                ));
            }
            if matches!(kind, "POSITION" | "WEIGHTS") && !ranges[index].finite {
                return Err(format!("its {name} is not finite"));
            }
        }
        if let Some(index) = primitive.indices {
            if accessors[index].shape != Shape::Scalar || !accessors[index].is_index() {
                return Err("its indices must be unsigned scalars".into());
            }
            if ranges[index].greatest >= vertices as f64 {
                return Err(format!(
                    "the index {} is past its {vertices} vertices",
                    ranges[index].greatest
                ));
            }
        }
        match primitive.mode() {
            ..=FAN => Ok(()),
            mode => Err(format!("{mode} is not a mode")),
        }
    }
}
