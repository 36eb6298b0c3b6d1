//! Cutting and filling. Each call checks its arguments first, so an error changes nothing.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::heightfield::check_coordinate;
use super::{Heightfield, Levelling};
use crate::InvalidValue;
use crate::error::check_range;
use crate::geometry::Rectangle;
use crate::geometry::plane::{nearest_share, smoothstep};

const MAX_LENGTH: f64 = 100_000.0;

impl Heightfield {
    /// Makes a rectangle, turned by `yaw` about +Y, exactly level at `y`. The ground eases back over
    /// `blend`.
    pub fn flatten_pad(
        &mut self,
        centre: [f64; 2],
        size: [f64; 2],
        yaw: f64,
        y: f64,
        blend: f64,
    ) -> Result<(), InvalidValue> {
        check_points(&[centre])?;
        size.iter().try_for_each(|&side| check_length("size", side))?;
        check_coordinate("yaw", yaw)?;
        let centre = DVec2::from(centre);
        let pad =
            Rectangle { centre, along: DVec2::from_angle(-yaw), half: DVec2::from(size) / 2.0 };
        let reach = pad.half.length() + self.margin(blend)?;
        check_coordinate("y", y)?;
        for index in self.samples_in(centre - reach, centre + reach) {
            self.ease_sample(index, y, pad.distance_to(self.point(index)), blend);
        }
        Ok(())
    }

    /// Makes a disc exactly level at `y`. The ground eases back over `blend`.
    pub fn level(
        &mut self,
        centre: [f64; 2],
        radius: f64,
        y: f64,
        blend: f64,
    ) -> Result<(), InvalidValue> {
        check_length("radius", radius)?;
        self.ease_around(&[[centre]], radius, y, blend, |_| true)
    }

    /// Grades a whole network of paths to the one level `y`, so that paving meets without a step.
    /// Grade streets before carving a river, or they dam it.
    pub fn grade(
        &mut self,
        paths: &[impl AsRef<[[f64; 2]]>],
        width: f64,
        y: f64,
        blend: f64,
    ) -> Result<(), InvalidValue> {
        check_length("width", width)?;
        self.ease_around(paths, width / 2.0, y, blend, |_| true)
    }

    /// Cuts and fills a strip to the heights of a path's points, level from side to side.
    pub(crate) fn grade_along(&mut self, path: &[DVec3], width: f64, blend: f64) {
        let reach = width / 2.0 + self.apron() + blend;
        let segments = path.windows(2).map(|pair| [pair[0].xz(), pair[1].xz()]);
        self.change_near(segments, reach, |field, index, segment, distance| {
            let from = path[segment];
            let to = path[segment + 1];
            let y = from.lerp(to, nearest_share(field.point(index), from.xz(), to.xz())).y;
            field.ease_sample(index, y, distance - width / 2.0, blend);
        });
    }

    /// Cuts a channel along a path down to a bed at `y`, with banks `blend` wide. Lower ground stays.
    pub fn carve_channel(
        &mut self,
        path: &[[f64; 2]],
        width: f64,
        y: f64,
        blend: f64,
    ) -> Result<(), InvalidValue> {
        check_length("width", width)?;
        self.ease_around(&[path], width / 2.0, y, blend, |height| height > y)
    }

    /// Turns slopes into level treads at each multiple of `step`. `riser` is the share of each step's
    /// run that climbs, from 0.01 to 1.
    pub fn terrace(&mut self, step: f64, riser: f64) -> Result<(), InvalidValue> {
        check_range("step", step, 0.01..=10_000.0)?;
        check_range("riser", riser, 0.01..=1.0)?;
        for height in &mut self.heights {
            let steps = f64::from(*height) / step;
            let tread = steps.floor();
            *height = ((tread + smoothstep((steps - tread - 0.5) / riser + 0.5)) * step) as f32;
        }
        Ok(())
    }

    /// Every triangle that touches an outline is set, so the whole inside is level between samples too.
    fn apron(&self) -> f64 {
        SQRT_2 * self.cell_size
    }

    fn margin(&self, blend: f64) -> Result<f64, InvalidValue> {
        check_length("blend", blend).map(|()| self.apron() + blend)
    }

    fn ease_sample(&mut self, index: usize, y: f64, distance: f64, blend: f64) {
        let ground = self.heights[index];
        let mut levelling = Levelling::NONE;
        levelling.add(distance - self.apron(), y, blend, ground);
        self.heights[index] = levelling.height(ground, ground, blend);
    }

    /// Brings the ground within `radius` of some paths to `y`, wherever its height `gives_way`.
    fn ease_around(
        &mut self,
        paths: &[impl AsRef<[[f64; 2]]>],
        radius: f64,
        y: f64,
        blend: f64,
        gives_way: impl Fn(f64) -> bool,
    ) -> Result<(), InvalidValue> {
        let reach = radius + self.margin(blend)?;
        check_coordinate("y", y)?;
        paths.iter().try_for_each(|path| check_points(path.as_ref()))?;
        // The first point is paired with itself, so that a path of one point is a disc.
        let segments = paths.iter().map(AsRef::as_ref).flat_map(|path| {
            path.first()
                .into_iter()
                .chain(path)
                .zip(path)
                .map(|(&from, &to)| [from.into(), to.into()])
        });
        self.change_near(segments, reach, |field, index, _, distance| {
            if gives_way(field.heights[index].into()) {
                field.ease_sample(index, y, distance - radius, blend);
            }
        });
        Ok(())
    }

    pub(crate) fn samples_in(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> + use<> {
        let first = (min - self.origin) / self.cell_size;
        let end = (max - self.origin) / self.cell_size + 1.0;
        let columns = self.columns;
        let span = first.x as usize..(end.x as usize).min(self.columns);
        let rows = first.y as usize..(end.y as usize).min(self.rows());
        rows.flat_map(move |row| span.clone().map(move |column| row * columns + column))
    }
}

pub(crate) fn check_length(field: &'static str, length: f64) -> Result<(), InvalidValue> {
    check_range(field, length, 0.0..=MAX_LENGTH)
}

pub(crate) fn check_points(points: &[[f64; 2]]) -> Result<(), InvalidValue> {
    points.as_flattened().iter().try_for_each(|&axis| check_coordinate("a point", axis))
}
