//! A city's plan as SVG, and its roads as OBJ.

use std::fmt::Write;

use glam::DVec3;

use super::{City, RoadClass};
use crate::{Job, JobError};

impl City {
    /// Blocks, roads and buildings from above, with x to the right, z down and a unit to the metre.
    pub fn to_svg(&self) -> String {
        let [min, max] = self.terrain().corners();
        let plan = self.plan();
        let size = max - min;
        let roads = plan.roads();
        let points = |outline: &[[f64; 2]]| {
            outline.iter().map(|[x, z]| format!("{x:.2},{z:.2}")).collect::<Vec<_>>().join(" ")
        };
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{} {} {} {}\" style=\"background:#f4f1e8\">\n",
            min.x, min.y, size.x, size.y
        );
        svg += "<g id=\"blocks\" fill=\"#dfe8cf\">\n";
        svg.extend(
            plan.blocks()
                .iter()
                .map(|block| format!("<polygon points=\"{}\"/>\n", points(&block.outline))),
        );
        svg += "</g>\n<g id=\"roads\" stroke-linecap=\"round\">\n";
        for (index, edge) in roads.edges().iter().enumerate() {
            let colour = match edge.class {
                _ if edge.bridge => "#3f78a8",
                RoadClass::Avenue | RoadClass::Major => "#4a4c51",
                RoadClass::Country => "#6b5f4b",
                _ => "#85878c",
            };
            let line = points(&roads.outline(index).map(Into::into));
            _ = writeln!(
                svg,
                "<polyline points=\"{line}\" stroke=\"{colour}\" stroke-width=\"{}\"/>",
                edge.width
            );
        }
        svg += "</g>\n<g id=\"lots\" fill=\"#b5654a\">\n";
        svg.extend(
            plan.lots()
                .iter()
                .map(|lot| format!("<polygon points=\"{}\"/>\n", points(&lot.footprint))),
        );
        svg + "</g>\n</svg>\n"
    }

    /// The road meshes as Wavefront OBJ, in world coordinates, with an object for each.
    pub fn roads_to_obj(&self, job: Job) -> Result<String, JobError> {
        let model = self.road_model(job)?;
        let mut obj = String::new();
        let mut first = 1;
        for instance in &model.instances {
            let mesh = &model.meshes[instance.mesh];
            _ = writeln!(obj, "o {}", instance.name);
            for ((position, [x, y, z]), [u, v]) in
                mesh.positions.iter().zip(&mesh.normals).zip(&mesh.uvs)
            {
                let at = instance.position + DVec3::from(position.map(f64::from));
                _ = writeln!(
                    obj,
                    "v {:.4} {:.4} {:.4}\nvn {x:.3} {y:.3} {z:.3}\nvt {u} {}",
                    at.x,
                    at.y,
                    at.z,
                    1.0 - v
                );
            }
            for [a, b, c] in
                mesh.triangles.iter().map(|corners| corners.map(|corner| first + corner as usize))
            {
                _ = writeln!(obj, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}");
            }
            first += mesh.positions.len();
        }
        Ok(obj)
    }
}
