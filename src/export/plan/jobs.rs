//! The jobs that some results need, and which must come before which.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::layout::{Job, Layout, Use};

/// Jobs, each with the variables that it reads.
#[derive(Default)]
pub struct Jobs {
    pub list: Vec<(Job, Vec<Use>)>,
    places: FxHashMap<Job, usize>,
}

impl Jobs {
    /// `wanted`, and what they need within the scan. With `over_scans`, what they need of earlier scans as well.
    pub fn needed_for(layout: &Layout, wanted: impl IntoIterator<Item = Job>, over_scans: bool) -> Jobs {
        let (mut jobs, mut waiting) = (Jobs::default(), Vec::from_iter(wanted));
        waiting.reverse();
        while let Some(job) = waiting.pop() {
            if jobs.places.contains_key(&job) {
                continue;
            }
            let uses = layout.uses(job);
            for used in uses.iter().rev() {
                waiting.extend(layout.producer(used.node));
                waiting.extend(layout.updater(used.node).filter(|_| over_scans));
            }
            jobs.places.insert(job, jobs.list.len());
            jobs.list.push((job, uses));
        }
        jobs
    }

    pub fn place(&self, job: Option<Job>) -> Option<usize> {
        self.places.get(&job?).copied()
    }

    /// The strongly connected components, if each job points to the job that `after` gives for what it reads. Each
    /// comes after those that it points to, and says whether it is a cycle.
    pub fn components(&self, after: impl Fn(Job, Use) -> Option<Job>) -> Vec<(Vec<usize>, bool)> {
        let mut graph = DiGraph::<(), ()>::new();
        let vertices: Vec<_> = self.list.iter().map(|_| graph.add_node(())).collect();
        for ((job, uses), &vertex) in self.list.iter().zip(&vertices) {
            for earlier in uses.iter().filter_map(|&used| self.place(after(*job, used))) {
                graph.add_edge(vertex, vertices[earlier], ());
            }
        }
        let components = kosaraju_scc(&graph).into_iter().map(|mut members| {
            members.sort_unstable();
            let is_cycle = members.len() > 1 || graph.contains_edge(members[0], members[0]);
            (members.iter().map(|vertex| vertex.index()).collect(), is_cycle)
        });
        components.collect()
    }
}
