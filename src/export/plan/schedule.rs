//! Puts a unit's jobs in order: list scheduling, which keeps to the diagram's order and shares loops where it can.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::chain::{self, ChainOrder};
use super::form::BlockForm;
use super::jobs::Jobs;
use super::layout::{Job, Layout};
use crate::netlist::NodeId;
use crate::value::Shape;

pub enum Stage {
    /// Jobs over the same grids, in one nest of loops.
    Together(Vec<Job>),
    Chain(ChainOrder),
}

/// Whether a job gives values for the next scan.
pub fn is_update(layout: &Layout, job: Job) -> bool {
    matches!(job, Job::Store(_)) || matches!(job, Job::Call(block) if layout.calls[&block] == BlockForm::CalledLast)
}

/// A job that can be scheduled alone, or all those of a chain.
struct Task {
    jobs: Vec<Job>,
    is_chain: bool,
    shapes: Vec<Shape>,
    unmet: usize,
    /// The tasks that wait for it, each with whether it can follow in the same loop.
    readers: Vec<(usize, bool)>,
}

/// The jobs that work out this scan's values.
pub fn stages(layout: &Layout, jobs: &Jobs) -> Vec<Stage> {
    let mut tasks = tasks(layout, jobs);
    let mut ready = Ready::default();
    (0..tasks.len()).filter(|&task| tasks[task].unmet == 0).for_each(|task| ready.insert(&tasks, task));
    let mut stages = Vec::new();
    // The stage in which each task was last found to need a whole array.
    let mut needs_end_of = vec![usize::MAX; tasks.len()];
    while let Some(first) = ready.take(&tasks, Some(&[])).or_else(|| ready.take(&tasks, None)) {
        let (mut together, mut later, mut next) = (Vec::new(), Vec::new(), Some(first));
        let shares_loop = !tasks[first].is_chain && !tasks[first].shapes.is_empty();
        while let Some(task) = next {
            together.append(&mut tasks[task].jobs);
            for (reader, can_follow) in std::mem::take(&mut tasks[task].readers) {
                if !can_follow {
                    needs_end_of[reader] = stages.len();
                }
                tasks[reader].unmet -= 1;
                match tasks[reader].unmet {
                    0 if needs_end_of[reader] == stages.len() => later.push(reader),
                    0 => ready.insert(&tasks, reader),
                    _ => {}
                }
            }
            next = if shares_loop { ready.take(&tasks, Some(&tasks[first].shapes)) } else { None };
        }
        later.into_iter().for_each(|task| ready.insert(&tasks, task));
        stages.push(if tasks[first].is_chain { chain_of(layout, &together) } else { Stage::Together(together) });
    }
    stages
}

fn chain_of(layout: &Layout, jobs: &[Job]) -> Stage {
    let variables = jobs.iter().filter_map(|job| if let Job::Compute(node) = job { Some(*node) } else { None });
    Stage::Chain(chain::order(layout, &variables.collect::<Vec<NodeId>>()))
}

/// In the order of the diagram.
fn tasks(layout: &Layout, jobs: &Jobs) -> Vec<Task> {
    let mut components = jobs.components(|_, used| layout.producer(used.node));
    components.retain(|(members, _)| !is_update(layout, jobs.list[members[0]].0));
    components.sort_by_key(|(members, _)| (layout.signal_of(jobs.list[members[0]].0), members[0]));
    let mut task_of = vec![0; jobs.list.len()];
    let mut tasks = Vec::new();
    for (members, is_chain) in &components {
        members.iter().for_each(|&member| task_of[member] = tasks.len());
        let jobs: Vec<Job> = members.iter().map(|&member| jobs.list[member].0).collect();
        tasks.push(Task { shapes: layout.shapes(jobs[0]), jobs, is_chain: *is_chain, unmet: 0, readers: Vec::new() });
    }
    for (task, (members, _)) in components.iter().enumerate() {
        for used in members.iter().flat_map(|&member| &jobs.list[member].1) {
            let Some(source) = jobs.place(layout.producer(used.node)).map(|place| task_of[place]) else { continue };
            if source != task {
                tasks[source].readers.push((task, used.is_own_cell));
                tasks[task].unmet += 1;
            }
        }
    }
    tasks
}

/// The tasks that wait for nothing.
#[derive(Default)]
struct Ready {
    all: BTreeSet<usize>,
    /// All but chains.
    by_shapes: FxHashMap<Vec<Shape>, BTreeSet<usize>>,
}

impl Ready {
    fn insert(&mut self, tasks: &[Task], task: usize) {
        self.all.insert(task);
        if !tasks[task].is_chain {
            self.by_shapes.entry(tasks[task].shapes.clone()).or_default().insert(task);
        }
    }

    /// The first, or the first over these grids.
    fn take(&mut self, tasks: &[Task], shapes: Option<&[Shape]>) -> Option<usize> {
        let task = *shapes.map_or(Some(&self.all), |shapes| self.by_shapes.get(shapes))?.first()?;
        self.all.remove(&task);
        self.by_shapes.get_mut(&tasks[task].shapes).map(|alike| alike.remove(&task));
        Some(task)
    }
}

/// The updates, each before those that overwrite what it reads. They must not read each other in a circle.
pub fn updates(layout: &Layout, jobs: &Jobs) -> Vec<Job> {
    let members = (0..jobs.list.len()).filter(|&member| is_update(layout, jobs.list[member].0));
    let overwriters = |member: usize| {
        let found = jobs.list[member].1.iter().filter_map(|used| jobs.place(layout.updater(used.node)));
        found.filter(move |&other| other != member)
    };
    let mut readers_left = vec![0_usize; jobs.list.len()];
    members.clone().flat_map(overwriters).for_each(|other| readers_left[other] += 1);
    let ranked = |member: usize| (layout.signal_of(jobs.list[member].0), member);
    let mut ready: BTreeSet<_> = members.filter(|&member| readers_left[member] == 0).map(ranked).collect();
    let mut order = Vec::new();
    while let Some((_, member)) = ready.pop_first() {
        order.push(jobs.list[member].0);
        for other in overwriters(member) {
            readers_left[other] -= 1;
            if readers_left[other] == 0 {
                ready.insert(ranked(other));
            }
        }
    }
    order
}
