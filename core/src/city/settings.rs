//! A city's settings. Start from `default()` and set fields.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::Arc;

use glam::DVec2;

use super::{Base, Disc, Edit, LevelPad};
use crate::error::check_range;
use crate::level::Standards;
use crate::placement::{DressingSettings, Kit, Look, LotSettings, MaterialSwap, ZonePatch};
use crate::recipe::{settings, whole};
use crate::roads::{
    BasisField, CarveSettings, ClassSettings, Design, DrawnRoad, DrivingSide, FieldSettings,
    MeshSettings, RationalizeSettings, RoadClass, RoadSettings, TraceSettings, parts_for_roads,
};
use crate::terrain::{GridSize, Heightfield};
use crate::threads::Threads;
use crate::{Files, InvalidValue, RecipeError};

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
        major_width: f64 = Design::MAJOR_WIDTH, 1.0 to 40.0;
        /// The width of a minor road.
        minor_width: f64 = Design::MINOR_WIDTH, 1.0 to 40.0;
        /// Changes to the classes `avenue`, `major`, `minor` and `country`, and up to 60 of your own.
        classes: BTreeMap<RoadClass, ClassSettings> = BTreeMap::new();
        /// The side of the road that traffic keeps to.
        driving_side: DrivingSide = DrivingSide::Right;
        /// Up to 64 towns, which roads join. A radius of 0 asks only for a road. With none, the town covers
        /// all the land that can take it.
        places: Vec<Disc> = Vec::new();
        /// Whether to make streets. Without them, buildings stand only along your own roads.
        streets: bool = true;
        /// A saved `city.json`, to take as the town in place of making one.
        base: Option<Base> = None;
        /// Roads that are kept as they are drawn, and joined to the streets that they meet.
        drawn: Vec<DrawnRoad> = Vec::new();
        /// Up to 256 rectangles of level ground for your own sites.
        pads: Vec<LevelPad> = Vec::new();
        /// Up to 4,096 patches of land with a zone of your choice. A later one covers an earlier.
        zones: Vec<ZonePatch> = Vec::new();
        /// Up to 100,000 changes to lots and streets, which are made in order.
        edits: Vec<Edit> = Vec::new();
        /// The threads that share the work, or 0 for one on each core. The result is the same.
        #[serde(deserialize_with = "whole")]
        threads: u32 = 0, 0 to 64;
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
        /// What stands on and between the lots.
        dressing: DressingSettings = DressingSettings::default();
        /// How the land is cut.
        carve: CarveSettings = CarveSettings::default();
        /// How roads are meshed.
        mesh: MeshSettings = MeshSettings::default();
        /// The kit, materials and mask, which [`Recipe::settings`](super::Recipe::settings) reads.
        #[serde(skip)]
        art: Art = Art::default();
    }
}

/// Files that have been read for a city. The default is the greybox.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Art(pub(crate) Arc<Look>);

impl Settings {
    /// The same, with the files that it and its recipe name.
    pub(crate) fn with_files(
        &self,
        kit: &Kit,
        materials: &BTreeMap<String, MaterialSwap>,
        files: &dyn Files,
    ) -> Result<Self, RecipeError> {
        self.validate()?;
        let look =
            Look::read(kit, materials, self.dressing.scatter.mask.as_ref(), &self.lots, files)?;
        let mut settings = Self { art: Art(look.into()), ..self.clone() };
        settings.base.iter_mut().try_for_each(|base| base.read(files))?;
        Ok(settings)
    }

    pub(crate) fn look(&self) -> &Look {
        &self.art.0
    }

    pub(crate) fn roads(&self) -> RoadSettings {
        let mut trace = self.trace.clone();
        trace.keep_out.extend(self.pads.iter().map(LevelPad::disc));
        let design = Design::new(
            [self.major_width, self.minor_width],
            &self.classes,
            self.driving_side,
            &self.mesh,
        );
        let [major, minor] =
            [RoadClass::Major, RoadClass::Minor].map(|class| *design.section(class));
        RoadSettings {
            seed: self.seed,
            water_level: self.water_level,
            major_width: major.width,
            minor_width: minor.width,
            pavement: major.pavement.max(minor.pavement),
            design,
            field: self.field.clone(),
            trace,
            rationalize: self.rationalize.clone(),
            carve: self.carve.clone(),
            mesh: self.mesh.clone(),
            threads: Threads::default(),
        }
    }

    pub(super) fn roads_on_threads(&self) -> Result<RoadSettings, InvalidValue> {
        Ok(RoadSettings { threads: Threads::new(self.threads as usize)?, ..self.roads() })
    }

    /// What the check holds a plan to.
    pub(crate) fn standards<'a>(&'a self, roads: &'a RoadSettings) -> Standards<'a> {
        let of_streets = self.edits.iter().filter(|edit| !edit.is_of_lot());
        let edited = of_streets.map(|edit| Disc { centre: edit.place().into(), radius: 0.0 });
        let changed = roads.trace.keep_out.iter().copied().chain(edited).collect();
        Standards { roads, lots: &self.lots, drawn: &self.drawn, places: &self.places, changed }
    }

    /// The settings of the town before the designer's changes.
    pub(crate) fn without_changes(&self) -> Self {
        let (drawn, pads, edits, threads) = Default::default();
        let mut settings = Self { drawn, pads, edits, threads, ..self.clone() };
        settings.trace.keep_out.clear();
        settings
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        self.check_ranges()?;
        let roads = RoadSettings { trace: self.trace.clone(), ..self.roads() };
        roads.validate()?;
        self.check_widths_agree()?;
        let classes = self
            .drawn
            .iter()
            .map(|road| road.class)
            .chain(self.edits.iter().filter_map(Edit::class));
        classes.into_iter().try_for_each(|class| roads.design.check_has(class))?;
        check_range("the number of zones", self.zones.len(), 0..=4096)?;
        self.zones.iter().try_for_each(ZonePatch::validate)?;
        check_range(
            "the number of all zones' points",
            self.zones.iter().map(|patch| patch.points.len()).sum(),
            0..=16_384,
        )?;
        self.dressing.validate()?;
        check_range("the number of places", self.places.len(), 0..=64)?;
        self.places.iter().try_for_each(Disc::validate)?;
        check_range("the number of pads", self.pads.len(), 0..=256)?;
        self.pads.iter().try_for_each(LevelPad::validate)?;
        check_range("the number of edits", self.edits.len(), 0..=100_000)?;
        self.edits.iter().try_for_each(Edit::validate)?;
        self.drawn.iter().try_for_each(DrawnRoad::validate)?;
        let points = self.drawn.iter().map(|road| road.points.len()).sum();
        check_range("the number of drawn points", points, 0..=100_000)?;
        self.lots.validate()
    }

    fn check_widths_agree(&self) -> Result<(), InvalidValue> {
        let widths = [
            ("major_width", RoadClass::Major, self.major_width, Design::MAJOR_WIDTH),
            ("minor_width", RoadClass::Minor, self.minor_width, Design::MINOR_WIDTH),
        ];
        for (field, class, width, usual) in widths {
            let in_classes = self.classes.get(&class).and_then(|own| own.width);
            if width != usual && in_classes.is_some_and(|other| other != width) {
                return Err(InvalidValue::new(
                    field,
                    width,
                    format!("left out, since classes.{class} has a width"),
                ));
            }
        }
        Ok(())
    }

    /// Refuses a city that would be too large, before its land is read or baked.
    pub(crate) fn check_size(&self, land: GridSize) -> Result<(), InvalidValue> {
        check_range("the map's side", land.extent().max_element(), 0.0..=MAX_SIDE)?;
        let is_everywhere = self.places.is_empty() && self.streets && self.base.is_none();
        let in_places: f64 = self.places.iter().map(|place| PI * place.radius * place.radius).sum();
        let built_up =
            land.extent().element_product().min(if is_everywhere { f64::MAX } else { in_places });
        let traced = built_up * (1.0 / self.trace.major_spacing + 1.0 / self.trace.minor_spacing);
        let drawn: f64 = self.drawn.iter().map(DrawnRoad::length).sum();
        let field = "the kilometres of road that this map and these spacings make";
        check_range(field, ((traced + drawn) / 1000.0).round(), 0.0..=MAX_ROAD_KILOMETRES)?;
        land.subdivided(parts_for_roads(land.cell_size)).check()
    }

    /// Also checks the city's size, and that what the designer placed is on the land.
    pub(crate) fn validate_for(&self, land: &Heightfield) -> Result<(), InvalidValue> {
        self.validate()?;
        self.check_size(land.size())?;
        let [min, max] = land.corners();
        let drawn = self
            .drawn
            .iter()
            .flat_map(|road| &road.points)
            .map(|point| ("a drawn road's point", point));
        let places = self.places.iter().map(|place| ("a place's centre", &place.centre));
        let pads = self.pads.iter().flat_map(|pad| pad.gate.iter().chain([&pad.centre]));
        let mut points =
            drawn.chain(places).chain(pads.map(|point| ("a pad's centre or gate", point)));
        match points.find(|(_, [x, z])| land.height(*x, *z).is_none()) {
            Some((field, point)) => Err(InvalidValue::new(
                field,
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
        let patches = self.zones.iter_mut().flat_map(|patch| &mut patch.points);
        let discs =
            self.trace.keep_out.iter_mut().chain(&mut self.places).map(|disc| &mut disc.centre);
        bases
            .chain(discs)
            .chain(patches)
            .for_each(|centre| *centre = (DVec2::from(*centre) + by).into());
    }
}
