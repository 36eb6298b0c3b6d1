//! What runs during a game: worlds, the ground service and the finalizer.

use groundwork_core::finalize::{Clips, Role, SceneHost, inventory};
use groundwork_core::geometry::Hull;
use groundwork_core::ground::{Ground, Settings};
use groundwork_core::world::{Recipe, World};
use groundwork_core::{Folder, RecipeError};

use crate::{Page, command_refusal, refusal};

fn world(members: &str) -> Result<World, RecipeError> {
    let recipe = Recipe::from_json(format!("{{ \"version\": 1, {members} }}").as_bytes())?;
    World::new(&recipe, &Folder::default(), None, |_, _| Ok(()))
}

pub fn worlds(page: &mut Page) {
    let small =
        || world(r#""streaming": { "near_radius": 0, "far_radius": 0, "threads": 1 }"#).unwrap();
    page.check("Cells along a world's tile", || {
        refusal(world(r#""land": { "tile_size": 4096, "cell_size": 0.5 }"#))
    });
    page.check_derived(
        "A streaming radius",
        |figures| figures[0] * 256,
        || refusal(world(r#""land": { "tile_size": 256 }, "streaming": { "far_radius": 50000 }"#)),
    );
    page.check("A world's focus points", || {
        let mut world = small();
        refusal((0..1000).try_for_each(|id| world.set_focus(id, Some([9.0; 2]))))
    });
    page.check("A focus's distance from the world's centre, along x or z", || {
        refusal(small().set_focus(0, Some([0.0, 6e6])))
    });
    page.check("Tiles in one `groundwork world`", || {
        command_refusal("world --from 0,0 --to 19000,19000 --out tiles", &[])
    });
}

pub fn ground_and_finalizer(page: &mut Page) {
    page.check("A ground service's focus points", || {
        refusal(Ground::new(Settings::default()).unwrap().set_focus(&[[0.0; 2]; 257]))
    });
    page.check_derived(
        "Cached cells, over all tiles",
        |figures| figures[0] / (64 * 64),
        || {
            let mut settings = Settings::default();
            (settings.tile_cells, settings.max_tiles) = (64, 65_536);
            refusal(Ground::new(settings))
        },
    );
    page.check("The points of a hull", || refusal(Hull::new(vec![[0.0; 3]; 4097])));
    page.check("Nodes or surfaces in a scene to finalize", || {
        refusal(inventory(&mut EndlessChain, &1, Role::Mesh))
    });
}

/// Each node has the next number as its child.
struct EndlessChain;

impl SceneHost for EndlessChain {
    type Scene = ();
    type Node = u64;
    type Material = ();

    fn children(&mut self, node: &u64, children: &mut Vec<u64>) {
        children.push(node + 1);
    }

    fn identity(&self, node: &u64) -> Option<u64> {
        Some(*node)
    }

    fn instantiate(&mut self, (): &()) -> Option<u64> {
        None
    }

    fn free(&mut self, _: u64) {}

    fn is_attached(&mut self, _: &u64) -> bool {
        false
    }

    fn has_role(&mut self, _: &u64, _: Role) -> bool {
        false
    }

    fn surface_count(&mut self, _: &u64) -> usize {
        0
    }

    fn material(&mut self, _: &u64, _: usize) -> Option<()> {
        None
    }

    fn set_material(&mut self, _: &u64, _: usize, (): &()) {}

    fn node_name(&mut self, _: &u64) -> String {
        String::new()
    }

    fn material_name(&mut self, (): &()) -> String {
        String::new()
    }

    fn clips(&mut self, _: &u64) -> Clips {
        Clips::None
    }
}
