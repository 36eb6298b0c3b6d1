//! The greybox materials.

use crate::model::Material;

/// Linear RGB.
const PALETTE: [(&str, [f32; 3]); 25] = [
    ("terrain", [1.0, 1.0, 1.0]),
    ("earth", crate::terrain::EARTH),
    ("water", crate::terrain::WATER),
    ("track", [0.42, 0.31, 0.18]),
    ("paving", [0.40, 0.38, 0.34]),
    ("asphalt", [0.07, 0.075, 0.085]),
    ("concrete", [0.50, 0.50, 0.48]),
    ("wall", [0.40, 0.37, 0.32]),
    ("plinth", [0.20, 0.19, 0.17]),
    ("plaster", [0.74, 0.68, 0.56]),
    ("clay", [0.66, 0.47, 0.28]),
    ("brick", [0.40, 0.19, 0.12]),
    ("stone", [0.62, 0.60, 0.55]),
    ("window", [0.07, 0.11, 0.16]),
    ("glass", [0.20, 0.33, 0.43]),
    ("roof", [0.40, 0.11, 0.06]),
    ("slate", [0.09, 0.12, 0.18]),
    ("flat_roof", [0.30, 0.28, 0.26]),
    ("door", [0.06, 0.035, 0.02]),
    ("timber", [0.22, 0.13, 0.07]),
    ("rock", [0.28, 0.25, 0.22]),
    ("leaves", [0.07, 0.20, 0.04]),
    ("young_leaves", [0.16, 0.29, 0.05]),
    ("needles", [0.025, 0.10, 0.045]),
    ("straw", [0.62, 0.46, 0.12]),
];

pub(crate) fn material(name: &str) -> Option<Material> {
    PALETTE.iter().find(|entry| entry.0 == name).map(|&(name, colour)| Material::new(name, colour))
}

pub(crate) fn material_or_grey(name: &str) -> Material {
    material(name).unwrap_or_else(|| Material::new(name, [0.5; 3]))
}

pub(super) fn all() -> impl Iterator<Item = Material> {
    PALETTE.iter().map(|entry| town_material(entry.0))
}

/// A town has so many doors and street trees that those far away are left out.
pub(super) fn town_material(name: &str) -> Material {
    let material = material_or_grey(name);
    match name {
        "door" => Material { visible_within: 80.0, casts_shadow: false, ..material },
        "young_leaves" => Material { visible_within: 400.0, ..material },
        _ => material,
    }
}

pub(crate) fn names() -> String {
    PALETTE.map(|entry| entry.0).join(", ")
}
