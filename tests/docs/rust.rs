use std::cell::RefCell;
use std::time::{Duration, Instant};

use groundwork_core::model::Model;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    level()?;
    ground()?;
    world()
}

fn level() -> Outcome {
    // example: site::Recipe
    assert!(std::fs::read("basin.glb")?.starts_with(b"glTF"));
    Ok(())
}

fn ground() -> Outcome {
    // example: Ground::new
    assert_eq!(y, Some(2.0));
    while ground.stats().queued > 0 {
        ground.tick_with_shapes(&mut shapes[..], &mut rays);
    }
    let on_a_thread = std::thread::spawn(move || reader.ground_y(5.0, 6.0).ground());
    assert_eq!(on_a_thread.join().ok(), Some(Some(2.0)));
    Ok(())
}

fn world() -> Outcome {
    let (shown, deadline) = (RefCell::new(Vec::new()), Instant::now() + Duration::from_secs(120));
    let is_playing = || {
        std::thread::sleep(Duration::from_millis(1));
        shown.borrow().len() < 4 && Instant::now() < deadline
    };
    let show = |tile, model: Model| shown.borrow_mut().push((tile, model.instances.len()));
    let hide = |tile| panic!("{tile:?} went, though the focus stood still");

    // example: World::new
    assert!(shown.borrow().iter().filter(|(_, instances)| *instances > 0).count() == 4);
    Ok(())
}
