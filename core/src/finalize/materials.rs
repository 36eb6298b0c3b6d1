//! Gives an animated scene the materials of its static twin.

use rustc_hash::FxHashMap;

use super::{MAX_NODES, Options, Rejection, Role, SceneHost, inventory};

/// How a surface got its material, from the surest way to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchedBy {
    /// The source has a material with the name of the surface's own.
    MaterialName,
    /// The same surface of the source mesh with the same name.
    MeshName,
    /// The same surface of the source mesh at the same place in the order.
    Position,
    /// The paired mesh draws nothing on that surface, so its first material was taken.
    FirstOfMesh,
    /// The paired mesh has no material, so the first in the source tree was taken.
    FirstOfTree,
    /// The source has no material, and the surface was left alone.
    Unmatched,
}

impl MatchedBy {
    /// The way as every host spells it for programs.
    pub fn code(self) -> &'static str {
        match self {
            Self::MaterialName => "material_name",
            Self::MeshName => "mesh_name",
            Self::Position => "position",
            Self::FirstOfMesh => "first_of_mesh",
            Self::FirstOfTree => "first_of_tree",
            Self::Unmatched => "unmatched",
        }
    }
}

/// One line of the report on a repair.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SurfaceMatch<N> {
    /// The target's mesh node.
    pub mesh: N,
    /// The surface of that mesh.
    pub surface: usize,
    /// How it was matched.
    pub matched_by: MatchedBy,
    /// The source's mesh node and surface that the material came from.
    pub source: Option<(N, usize)>,
}

/// A source mesh's index, and one of its surfaces.
type Slot = (usize, usize);

/// The source as it was before any change, in case it shares nodes with the target.
struct Source<H: SceneHost> {
    meshes: Vec<H::Node>,
    materials: Vec<Vec<Option<H::Material>>>,
    first_of_mesh: Vec<Option<Slot>>,
    first_of_tree: Option<Slot>,
    /// The first use of each material name in the tree, and in each mesh.
    by_material_name: FxHashMap<(Option<usize>, String), Slot>,
    /// Meshes that share a name are paired in order, so each list is used up from its end.
    by_mesh_name: FxHashMap<String, Vec<usize>>,
}

impl<H: SceneHost> Source<H> {
    fn read(host: &mut H, root: &H::Node, with_names: bool) -> Result<Self, Rejection> {
        let (meshes, counts) = meshes_of(host, root)?;
        let mut read = |(mesh, count): (&H::Node, usize)| {
            (0..count).map(|at| host.material(mesh, at)).collect()
        };
        let materials: Vec<Vec<_>> = meshes.iter().zip(counts).map(&mut read).collect();
        let first =
            |(mesh, slots): (usize, &Vec<_>)| Some((mesh, slots.iter().position(Option::is_some)?));
        let first_of_mesh: Vec<_> = materials.iter().enumerate().map(first).collect();
        let mut source = Self {
            first_of_tree: first_of_mesh.iter().find_map(|&slot| slot),
            meshes,
            materials,
            first_of_mesh,
            by_material_name: FxHashMap::default(),
            by_mesh_name: FxHashMap::default(),
        };
        if with_names {
            source.index_names(host);
        }
        Ok(source)
    }

    /// Goes backwards, so that the first of a name is the one that stays.
    fn index_names(&mut self, host: &mut H) {
        for (mesh, node) in self.meshes.iter().enumerate().rev() {
            self.by_mesh_name.entry(host.node_name(node)).or_default().push(mesh);
            for (surface, material) in self.materials[mesh].iter().enumerate().rev() {
                let name = material.as_ref().map(|material| host.material_name(material));
                if let Some(name) = name.filter(|name| !name.is_empty()) {
                    self.by_material_name.insert((Some(mesh), name.clone()), (mesh, surface));
                    self.by_material_name.insert((None, name), (mesh, surface));
                }
            }
        }
        self.by_mesh_name.remove("");
    }

    fn take_namesake(&mut self, name: &str) -> Option<usize> {
        let namesakes = self.by_mesh_name.get_mut(name)?;
        if namesakes.len() > 1 { namesakes.pop() } else { namesakes.first().copied() }
    }

    /// Prefers the paired mesh's, since two materials may share a name.
    fn material_named(&self, name: String, paired: usize) -> Option<Slot> {
        let in_pair = self.by_material_name.get(&(Some(paired), name.clone()));
        in_pair.or_else(|| self.by_material_name.get(&(None, name))).copied()
    }

    fn material(&self, (mesh, surface): Slot) -> Option<&H::Material> {
        self.materials.get(mesh)?.get(surface)?.as_ref()
    }

    fn in_pair(&self, slot: Slot, paired_by: MatchedBy) -> Option<(Slot, MatchedBy)> {
        (self.material(slot).map(|_| (slot, paired_by)))
            .or_else(|| Some(((*self.first_of_mesh.get(slot.0)?)?, MatchedBy::FirstOfMesh)))
            .or_else(|| Some((self.first_of_tree?, MatchedBy::FirstOfTree)))
    }
}

/// Overrides each surface under `target` with the very material that `source` draws there.
///
/// Target mesh i is paired with source mesh min(i, last), both in preorder. Nothing is freed, and on
/// a rejection nothing has changed.
pub fn repair_materials<H: SceneHost>(
    host: &mut H,
    target: &H::Node,
    source: &H::Node,
    options: Options,
) -> Result<Vec<SurfaceMatch<H::Node>>, Rejection> {
    let by_name = options.match_by_name;
    let mut source = Source::read(host, source, by_name)?;
    let (meshes, counts) = meshes_of(host, target)?;
    let mut report = Vec::new();
    for (index, (mesh, count)) in meshes.iter().zip(counts).enumerate() {
        let (paired, paired_by) =
            match by_name.then(|| source.take_namesake(&host.node_name(mesh))).flatten() {
                Some(namesake) => (namesake, MatchedBy::MeshName),
                None => (index.min(source.meshes.len().saturating_sub(1)), MatchedBy::Position),
            };
        for surface in 0..count {
            let own = by_name.then(|| host.material(mesh, surface)).flatten();
            let named = own.and_then(|own| source.material_named(host.material_name(&own), paired));
            let found = named.map(|slot| (slot, MatchedBy::MaterialName));
            let found = found.or_else(|| source.in_pair((paired, surface), paired_by));
            if let Some(material) = found.and_then(|(slot, _)| source.material(slot)) {
                host.set_material(mesh, surface, material);
            }
            report.push(SurfaceMatch {
                mesh: mesh.clone(),
                surface,
                matched_by: found.map_or(MatchedBy::Unmatched, |(_, matched_by)| matched_by),
                source: found.map(|((mesh, surface), _)| (source.meshes[mesh].clone(), surface)),
            });
        }
    }
    Ok(report)
}

/// A tree's mesh nodes, and how many surfaces each has.
fn meshes_of<H: SceneHost>(
    host: &mut H,
    root: &H::Node,
) -> Result<(Vec<H::Node>, Vec<usize>), Rejection> {
    let meshes = inventory(host, root, Role::Mesh)?;
    let counts: Vec<_> = meshes.iter().map(|mesh| host.surface_count(mesh)).collect();
    let total = counts.iter().fold(0usize, |total, &count| total.saturating_add(count));
    if total > MAX_NODES { Err(Rejection::TooLarge) } else { Ok((meshes, counts)) }
}
