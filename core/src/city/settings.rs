//! A city's settings. Start from `default()` and set fields.

use glam::DVec2;

use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::plane::length;
use crate::placement::LotSettings;
use crate::recipe::{settings, whole};
use crate::roads::{
    BasisField, CarveSettings, DrawnRoad, FieldSettings, MeshSettings, RationalizeSettings,
    RoadSettings, TraceSettings, parts_for_roads,
};
use crate::terrain::{GridSize, Heightfield};

const MAX_SIDE: f64 = 33_000.0;
const MAX_ROAD_KILOMETRES: f64 = 5000.0;

settings! {
    /// Everything that shapes a city. Lengths are metres, and points are `[x, z]`.
    Settings {
        /// Picks one of the city's variations.
        #[serde(deserialize_with = "whole")]
        seed: u64 = 0;
        /// Lower ground is under water.
        water_level: Option<f64> = None;
        /// The width of a major road, from kerb to kerb.
        major_width: f64 = 6.0, 1.0 to 40.0;
        /// The width of a minor road.
        minor_width: f64 = 4.0, 1.0 to 40.0;
        /// Roads that are kept as they are drawn. The city grows round them.
        drawn: Vec<DrawnRoad> = Vec::new();
        /// Whether to remove the roads that no lot needs.
        prune: bool = false;
        /// Which way roads run.
        field: FieldSettings = FieldSettings::default();
        /// How roads are traced.
        trace: TraceSettings = TraceSettings::default();
        /// How they are straightened and given heights.
        rationalize: RationalizeSettings = RationalizeSettings::default();
        /// Lots and buildings.
        lots: LotSettings = LotSettings::default();
        /// How the land is cut.
        carve: CarveSettings = CarveSettings::default();
        /// How roads are meshed.
        mesh: MeshSettings = MeshSettings::default();
    }
}

impl Settings {
    pub(crate) fn roads(&self) -> RoadSettings {
        RoadSettings {
            seed: self.seed,
            water_level: self.water_level,
            major_width: self.major_width,
            minor_width: self.minor_width,
            drawn: self.drawn.clone(),
            field: self.field.clone(),
            trace: self.trace.clone(),
            rationalize: self.rationalize.clone(),
            carve: self.carve.clone(),
            mesh: self.mesh.clone(),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        self.check_ranges()?;
        self.roads().validate()?;
        self.lots.validate()
    }

    /// Refuses a city that would be too large, before its land is read or baked.
    pub(crate) fn check_size(&self, land: GridSize) -> Result<(), InvalidValue> {
        check_range("the map's side", land.extent().max_element(), 0.0..=MAX_SIDE)?;
        let traced = land.extent().element_product()
            * (1.0 / self.trace.major_spacing + 1.0 / self.trace.minor_spacing);
        let drawn: f64 = self.drawn.iter().map(|road| length(&road.path())).sum();
        let field = "the kilometres of road that this map and these spacings make";
        check_range(field, ((traced + drawn) / 1000.0).round(), 0.0..=MAX_ROAD_KILOMETRES)?;
        land.subdivided(parts_for_roads(land.cell_size)).check()
    }

    /// Also checks the city's size, and that the drawn roads are on the land.
    pub(crate) fn validate_for(&self, land: &Heightfield) -> Result<(), InvalidValue> {
        self.validate()?;
        self.check_size(land.size())?;
        let [min, max] = land.corners();
        match self
            .drawn
            .iter()
            .flat_map(|road| &road.points)
            .find(|[x, z]| land.height(*x, *z).is_none())
        {
            Some(point) => Err(InvalidValue::new(
                "a drawn road's point",
                format!("{point:?}"),
                format!("on the map, from {min} to {max}"),
            )),
            None => Ok(()),
        }
    }

    /// Moves the places that tracing knows of.
    pub(crate) fn translate(&mut self, by: DVec2) {
        let bases =
            self.field.bases.iter_mut().map(
                |(BasisField::Radial { centre, .. } | BasisField::Grid { centre, .. })| centre,
            );
        let discs = self.trace.keep_out.iter_mut().map(|disc| &mut disc.centre);
        bases.chain(discs).for_each(|centre| *centre = (DVec2::from(*centre) + by).into());
    }
}
