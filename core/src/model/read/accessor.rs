//! Checks that accessors stay inside their buffers, and unpacks them.

use super::document::{Accessor, Component, Shape, Sparse};
use super::{Asset, Result, malformed, require};

/// What one pass over an accessor found, so that each use of it is checked in constant time.
pub(super) struct Range {
    pub greatest: f64,
    pub finite: bool,
    pub least: f64,
    /// No number is less than the one before it.
    pub ascending: bool,
}

impl Component {
    pub(super) fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8], normalized: bool) -> f64 {
        let (value, one): (f64, f64) = match self {
            Self::I8 => (bytes[0].cast_signed().into(), 127.0),
            Self::U8 => (bytes[0].into(), 255.0),
            Self::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), 32767.0),
            Self::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), 65535.0),
            Self::U32 => {
                return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into();
            }
            Self::F32 => {
                return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into();
            }
        };
        if normalized { (value / one).max(-1.0) } else { value }
    }
}

impl Accessor {
    /// The columns of an element, the numbers in each, and the bytes from one to the next.
    fn layout(&self) -> (usize, usize, usize) {
        let (columns, rows) = match self.shape {
            Shape::Scalar => (1, 1),
            Shape::Vec2 => (1, 2),
            Shape::Vec3 => (1, 3),
            Shape::Vec4 => (1, 4),
            Shape::Mat2 => (2, 2),
            Shape::Mat3 => (3, 3),
            Shape::Mat4 => (4, 4),
        };
        let bytes = rows * self.component_type.size();
        (columns, rows, if columns > 1 { bytes.next_multiple_of(4) } else { bytes })
    }

    fn element_size(&self) -> usize {
        let (columns, _, step) = self.layout();
        columns * step
    }

    pub(super) fn numbers(&self) -> usize {
        let (columns, rows, _) = self.layout();
        self.count.saturating_mul(columns * rows)
    }

    pub(super) fn is_index(&self) -> bool {
        self.component_type.is_unsigned() && !self.normalized
    }
}

impl Asset {
    pub(super) fn view(&self, index: usize) -> &[u8] {
        let view = &self.document.buffer_views[index];
        &self.buffers[view.buffer][view.byte_offset..][..view.byte_length]
    }

    pub(super) fn check_views(&self) -> Result<()> {
        for (index, view) in self.document.buffer_views.iter().enumerate() {
            let place = format_args!("/bufferViews/{index}");
            let end = view.byte_offset.saturating_add(view.byte_length);
            let length = self.buffers[view.buffer].len();
            require(
                end <= length,
                place,
                format_args!(
                    "it runs past the end of buffer {}, which has {length} bytes",
                    view.buffer
                ),
            )?;
            require(
                view.byte_stride.is_none_or(|stride| (1..=252).contains(&stride)),
                place,
                "its byteStride must be from 1 to 252",
            )?;
        }
        Ok(())
    }

    pub(super) fn check_accessors(&self) -> Result<Vec<Range>> {
        let accessors = &self.document.accessors;
        let mut budget = self.number_budget();
        for (index, accessor) in accessors.iter().enumerate() {
            self.check_extent(accessor)
                .map_err(|cause| malformed(format_args!("/accessors/{index}"), cause))?;
            budget.spend(accessor.numbers())?;
            if let Some(sparse) = accessor.sparse.as_ref().filter(|_| accessor.count > 0) {
                let places = self.sparse_places(sparse).chain([accessor.count]);
                let cause = "its indices must rise and be under the accessor's count";
                require(
                    places.is_sorted_by(|a, b| a < b),
                    format_args!("/accessors/{index}/sparse"),
                    cause,
                )?;
            }
        }
        Ok((0..accessors.len()).map(|index| self.range(index)).collect())
    }

    fn check_extent(&self, accessor: &Accessor) -> Result<(), &'static str> {
        let fits = |view, offset: usize, count: usize, stride, size: usize| {
            let last = count.saturating_sub(1).saturating_mul(stride);
            offset.saturating_add(last).saturating_add(size) <= self.view(view).len()
        };
        let size = accessor.element_size();
        let stride = self.stride(accessor);
        if accessor.count == 0 {
            return Ok(());
        }
        if stride < size {
            return Err("its elements are longer than its view's byteStride");
        }
        if accessor
            .buffer_view
            .is_some_and(|view| !fits(view, accessor.byte_offset, accessor.count, stride, size))
        {
            return Err("it runs past the end of its bufferView");
        }
        let Some(Sparse { count, indices, values }) = &accessor.sparse else { return Ok(()) };
        let index_size = indices.component_type.size();
        if !indices.component_type.is_unsigned() || !(1..=accessor.count).contains(count) {
            return Err("its sparse indices must be unsigned, and from 1 to its count in number");
        }
        if !fits(indices.buffer_view, indices.byte_offset, *count, index_size, index_size)
            || !fits(values.buffer_view, values.byte_offset, *count, size, size)
        {
            return Err("its sparse data runs past the end of a bufferView");
        }
        Ok(())
    }

    fn stride(&self, accessor: &Accessor) -> usize {
        let stride =
            accessor.buffer_view.and_then(|view| self.document.buffer_views[view].byte_stride);
        stride.unwrap_or(accessor.element_size())
    }

    fn sparse_places(&self, sparse: &Sparse) -> impl Iterator<Item = usize> {
        let kind = sparse.indices.component_type;
        let bytes = &self.view(sparse.indices.buffer_view)[sparse.indices.byte_offset..];
        bytes
            .chunks_exact(kind.size())
            .take(sparse.count)
            .map(move |bytes| kind.read(bytes, false) as usize)
    }

    fn range(&self, index: usize) -> Range {
        let mut range =
            Range { greatest: f64::MIN, least: f64::MAX, finite: true, ascending: true };
        self.for_each_element(index, |numbers| {
            for &number in numbers {
                range.finite &= number.is_finite();
                range.ascending &= number >= range.greatest;
                range.greatest = range.greatest.max(number);
                range.least = range.least.min(number);
            }
        });
        range
    }

    pub(super) fn for_each_element(&self, index: usize, mut visit: impl FnMut(&[f64])) {
        let accessor = &self.document.accessors[index];
        if accessor.count == 0 {
            return;
        }
        let (columns, rows, step) = accessor.layout();
        let kind = accessor.component_type;
        let dense = accessor.buffer_view.map(|view| &self.view(view)[accessor.byte_offset..]);
        let stride = self.stride(accessor);
        let replacements = accessor.sparse.iter().flat_map(|sparse| {
            let values = &self.view(sparse.values.buffer_view)[sparse.values.byte_offset..];
            self.sparse_places(sparse).zip(values.chunks_exact(accessor.element_size()))
        });
        let mut replacements = replacements.peekable();
        let mut numbers = [0.0; 16];
        for element in 0..accessor.count {
            let bytes = match replacements.next_if(|&(place, _)| place == element) {
                Some((_, bytes)) => bytes,
                None => dense.map_or(&[0; 64][..], |bytes| &bytes[element * stride..]),
            };
            for column in 0..columns {
                for row in 0..rows {
                    numbers[column * rows + row] =
                        kind.read(&bytes[column * step + row * kind.size()..], accessor.normalized);
                }
            }
            visit(&numbers[..columns * rows]);
        }
    }

    /// The first `N` numbers of each element.
    pub(super) fn vectors<const N: usize>(&self, index: usize) -> Vec<[f32; N]> {
        let mut vectors = Vec::with_capacity(self.document.accessors[index].count);
        self.for_each_element(index, |numbers| {
            vectors.push(std::array::from_fn(|at| numbers[at] as f32))
        });
        vectors
    }
}
