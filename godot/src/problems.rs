//! A level's problems, as scripts, the editor and the log show them.

use godot::classes::Engine;
use godot::prelude::*;
use groundwork_core::Problem;

use crate::convert::{Mirror, variant_or_nil};

/// The editor shows warnings in a tooltip, which must fit the screen.
pub const MOST_PROBLEMS_SHOWN: usize = 10;

pub fn describe(problems: &[Problem]) -> Array<VarDictionary> {
    let describe_one = |problem: &Problem| {
        let props: PackedStringArray = problem.props.mirrored();
        let place = problem.place.map(|[x, z]| Vector2::new(x as f32, z as f32));
        vdict! {
            "code" => problem.code,
            "message" => problem.message.as_str(),
            "props" => &props,
            "place" => &variant_or_nil(place),
            "is_warning" => problem.is_warning,
        }
    };
    problems.iter().map(describe_one).collect()
}

pub fn lines(problems: &[Problem]) -> Vec<String> {
    let mut lines =
        Vec::from_iter(problems.iter().take(MOST_PROBLEMS_SHOWN).map(Problem::to_string));
    if problems.len() > MOST_PROBLEMS_SHOWN {
        let more = problems.len() - MOST_PROBLEMS_SHOWN;
        lines.push(format!("{more} more problems, which problems() lists"));
    }
    lines
}

/// For a game. The editor shows them on the node instead.
pub fn log(node: &Node3D, problems: &[Problem]) {
    if !Engine::singleton().is_editor_hint() {
        lines(problems).iter().for_each(|line| godot_warn!("{}: {line}", node.get_class()));
    }
}

/// Emits a signal whose last argument is a message. A game logs one that nothing listens to.
pub fn report_failure(mut node: Gd<Node3D>, signal: &str, before: &[Variant], message: &str) {
    if !Engine::singleton().is_editor_hint() && node.get_signal_connection_list(signal).is_empty() {
        godot_error!("{}: {message}", node.get_class());
    }
    node.emit_signal(signal, &[before, &[message.to_variant()]].concat());
}
