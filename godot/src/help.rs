//! The class reference in the editor's help.

use godot::classes::Os;
use godot::obj::Singleton;
use godot::sys::interface_fn;

const CLASSES: [&str; 14] = [
    include_str!("../doc/AnimatedSceneCache.xml"),
    include_str!("../doc/AnimatedSceneFinalizer.xml"),
    include_str!("../doc/AnimatedSceneQueue.xml"),
    include_str!("../doc/GroundworkCity.xml"),
    include_str!("../doc/GroundworkKit.xml"),
    include_str!("../doc/GroundworkKitEntry.xml"),
    include_str!("../doc/GroundworkPlan.xml"),
    include_str!("../doc/GroundworkScan.xml"),
    include_str!("../doc/GroundworkSite.xml"),
    include_str!("../doc/GroundworkStreets.xml"),
    include_str!("../doc/GroundworkTravellers.xml"),
    include_str!("../doc/GroundworkWorld.xml"),
    include_str!("../doc/SceneBundle.xml"),
    include_str!("../doc/SceneGround.xml"),
];

pub fn register() {
    // An exported game has no help, and no function to load it with.
    if !Os::singleton().has_feature("editor") {
        return;
    }
    for xml in CLASSES {
        // SAFETY: the interface is initialised, and the pointer and length are those of a string.
        unsafe {
            interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
                xml.as_ptr().cast(),
                xml.len() as i64,
            );
        }
    }
}
