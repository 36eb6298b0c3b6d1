//! The properties that a city and a world share, and the parts of a recipe that they make.

/// Like `recipe_class!`. The fields given end the class's own part of the group "Land".
macro_rules! town_class {
    (pub struct $class:ident { $($fields:tt)* }) => {
        $crate::generator::recipe_class! {
            pub struct $class {
                #[export(range = (0.0, 9999.0, or_greater))]
                #[var(set)]
                seed: i64,

                $($fields)*

                #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "m"))]
                #[var(set)]
                cell_size: f64,
                #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "m"))]
                #[var(set)]
                #[init(val = 36.0)]
                amplitude: f64,
                #[export(range = (50.0, 5000.0, 1.0, or_greater, suffix = "m"))]
                #[var(set)]
                #[init(val = 650.0)]
                wavelength: f64,
                #[export(file = "*.r32,*.r16,*.raw,*.png,*.exr,*.tif,*.tiff,*.asc,*.hgt,*.hgt.zip")]
                #[var(set)]
                heightmap_file: GString,
                #[export]
                #[var(set, hint = NONE, hint_string = "suffix:m")]
                height_range: Vector2,
                #[export]
                #[var(set)]
                has_water: bool,
                #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less, suffix = "m"))]
                #[var(set)]
                water_level: f64,

                #[export_group(name = "Streets")]
                #[export(range = (10.0, 2000.0, 1.0, exp, suffix = "m"))]
                #[var(set)]
                #[init(val = Settings::default().trace.major_spacing)]
                major_spacing: f64,
                #[export(range = (10.0, 2000.0, 1.0, exp, suffix = "m"))]
                #[var(set)]
                #[init(val = Settings::default().trace.minor_spacing)]
                minor_spacing: f64,
                #[export(range = (1.0, 40.0, 0.1, suffix = "m"))]
                #[var(set)]
                #[init(val = Settings::default().major_width)]
                major_width: f64,
                #[export(range = (1.0, 40.0, 0.1, suffix = "m"))]
                #[var(set)]
                #[init(val = Settings::default().minor_width)]
                minor_width: f64,
                #[export(range = (0.01, 1.0, 0.01))]
                #[var(set)]
                #[init(val = Settings::default().rationalize.max_grade)]
                max_grade: f64,
                #[export(range = (3.0, 500.0, 1.0, suffix = "m"))]
                #[var(set)]
                #[init(val = Settings::default().lots.max_height)]
                max_building_height: f64,
                #[export]
                #[var(set)]
                #[init(val = true)]
                has_buildings: bool,
                #[export]
                #[var(set)]
                drives_on_left: bool,
                #[export]
                #[var(set)]
                pub(super) navigation: bool,
            }
        }

        impl $class {
            /// Writes the properties over the parts of a default recipe, whose land is noise.
            fn apply_town(
                &self,
                terrain: &mut groundwork_core::terrain::Source,
                city: &mut Settings,
            ) -> Result<(), groundwork_core::InvalidValue> {
                use groundwork_core::terrain::{ReadOptions, Shape, Source};

                if !self.heightmap_file.is_empty() {
                    let mut options = ReadOptions::default();
                    options.cell_size = (self.cell_size != 0.0).then_some(self.cell_size);
                    options.height_range = (self.height_range != Vector2::ZERO)
                        .then(|| self.height_range.to_array().map(f64::from));
                    let file = $crate::files::ProjectFiles::default()
                        .locate(&self.heightmap_file.to_string());
                    *terrain = Source::Heightmap { file, options };
                } else if let Source::Shape(Shape::Noise { noise, amplitude }) = terrain {
                    (noise.wavelength, *amplitude) = (self.wavelength, self.amplitude);
                }
                city.seed = $crate::convert::seed(self.seed)?;
                city.water_level = self.has_water.then_some(self.water_level);
                city.trace.major_spacing = self.major_spacing;
                city.trace.minor_spacing = self.minor_spacing;
                (city.major_width, city.minor_width) = (self.major_width, self.minor_width);
                city.rationalize.max_grade = self.max_grade;
                city.lots.max_height = self.max_building_height;
                city.dressing.buildings = self.has_buildings;
                if self.drives_on_left {
                    city.driving_side = groundwork_core::city::DrivingSide::Left;
                }
                Ok(())
            }

            fn noise_cell_size(&self) -> f64 {
                if self.cell_size == 0.0 { 4.0 } else { self.cell_size }
            }

            fn unused(&self) -> Vec<&'static str> {
                let mut unused = if self.heightmap_file.is_empty() {
                    vec!["height_range"]
                } else {
                    vec!["size", "amplitude", "wavelength"]
                };
                unused.extend((!self.has_water).then_some("water_level"));
                unused
            }
        }
    };
}
pub(crate) use town_class;

/// Calls a macro that declares members, with the shared properties added to its lists.
macro_rules! town_members {
    ($members:ident! { $($head:tt)* } in_recipe: { $($own:tt)* } beside_recipe: { $($other:tt)* }) => {
        $members! {
            $($head)*
            in_recipe: {
                $($own)*
                seed, set_seed: i64;
                cell_size, set_cell_size: f64;
                amplitude, set_amplitude: f64;
                wavelength, set_wavelength: f64;
                heightmap_file, set_heightmap_file: GString;
                height_range, set_height_range: Vector2;
                has_water, set_has_water: bool;
                water_level, set_water_level: f64;
                major_spacing, set_major_spacing: f64;
                minor_spacing, set_minor_spacing: f64;
                major_width, set_major_width: f64;
                minor_width, set_minor_width: f64;
                max_grade, set_max_grade: f64;
                max_building_height, set_max_building_height: f64;
                has_buildings, set_has_buildings: bool;
                drives_on_left, set_drives_on_left: bool;
            }
            beside_recipe: {
                $($other)*
                navigation, set_navigation: bool;
            }
        }
    };
}
pub(crate) use town_members;
