//! A script's function as a world's heights.
//!
//! Most scripts are not safe on other threads, so unless told otherwise the workers post their
//! questions, and wait for the main thread to answer them within its frame budget.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use godot::prelude::*;
use groundwork_core::world::HeightSource;

use crate::worker::Outcome;

/// The source for the workers and, if they post their questions, the answerer that must answer.
pub fn source(function: Callable, is_threaded: bool) -> (Arc<dyn HeightSource>, Option<Answerer>) {
    if is_threaded {
        return (Arc::new(Direct(function)), None);
    }
    let (post, inbox) = channel();
    (Arc::new(Posted(post)), Some(Answerer { function, inbox, open: None }))
}

#[derive(Clone, Copy)]
struct HeightRequest {
    origin: [f64; 2],
    cell_size: f64,
    columns: usize,
}

impl HeightRequest {
    fn sample(self, function: &Callable, index: usize) -> Outcome<f32> {
        let x = self.origin[0] + (index % self.columns) as f64 * self.cell_size;
        let z = self.origin[1] + (index / self.columns) as f64 * self.cell_size;
        if !function.is_valid() {
            return Err("height_source can no longer be called".into());
        }
        let answer = function.call(vslice![x, z]);
        match answer.get_type() {
            VariantType::FLOAT => Ok(answer.to::<f64>() as f32),
            VariantType::INT => Ok(answer.to::<i64>() as f32),
            _ => Err(format!("height_source({x}, {z}) gave {answer}, which is not a number")),
        }
    }
}

struct Direct(Callable);

// SAFETY: Godot lets a callable be called and dropped on any thread. By setting
// `height_source_threaded`, the user has promised the same of what it calls.
unsafe impl Send for Direct {}
// SAFETY: likewise, and calling it does not change it.
unsafe impl Sync for Direct {}

impl HeightSource for Direct {
    fn heights(
        &self,
        origin: [f64; 2],
        cell_size: f64,
        columns: usize,
        heights: &mut [f32],
    ) -> Outcome<()> {
        let grid = HeightRequest { origin, cell_size, columns };
        for (index, height) in heights.iter_mut().enumerate() {
            *height = grid.sample(&self.0, index)?;
        }
        Ok(())
    }
}

struct Question {
    grid: HeightRequest,
    count: usize,
    heights: Vec<f32>,
    reply: Sender<Outcome<Vec<f32>>>,
}

struct Posted(Sender<Question>);

impl HeightSource for Posted {
    fn heights(
        &self,
        origin: [f64; 2],
        cell_size: f64,
        columns: usize,
        heights: &mut [f32],
    ) -> Outcome<()> {
        let grid = HeightRequest { origin, cell_size, columns };
        let count = heights.len();
        let (reply, answer) = channel();
        _ = self.0.send(Question { grid, count, heights: Vec::with_capacity(count), reply });
        heights.copy_from_slice(&answer.recv().map_err(|_| "the world has stopped")??);
        Ok(())
    }
}

/// Dropping it fails every question, so drop it before joining the threads that ask them.
pub struct Answerer {
    function: Callable,
    inbox: Receiver<Question>,
    open: Option<Question>,
}

impl Answerer {
    /// Calls the function once, and again until the deadline. It runs scripts.
    pub fn answer(&mut self, deadline: Instant) {
        while let Some(mut question) = self.open.take().or_else(|| self.inbox.try_recv().ok()) {
            while question.heights.len() < question.count {
                match question.grid.sample(&self.function, question.heights.len()) {
                    Ok(height) => question.heights.push(height),
                    Err(message) => {
                        _ = question.reply.send(Err(message));
                        return;
                    }
                }
                if Instant::now() >= deadline {
                    self.open = Some(question);
                    return;
                }
            }
            _ = question.reply.send(Ok(question.heights));
        }
    }
}
