//! Keeps track of a room's searches: those that wait, and those that an engine is running.

use std::collections::{BTreeMap, VecDeque};

use super::searches::Task;

/// Numbers a page's connection to a room.
pub(crate) type ClientId = u32;
pub(crate) type SearchId = u32;

/// A queue runs one search at a time. Different queues run side by side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum QueueId {
    ComputerMove,
    Review,
    Question(ClientId, Topic),
}

/// What a client asks about. A question ends the client's last one on the same topic, and waits for none on another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub(super) enum Topic {
    Analysis,
    /// A hint, or the judgement of one move.
    Hint,
    Book,
    Puzzles,
}

pub(super) struct Search {
    pub id: SearchId,
    pub output: Vec<String>,
    /// Whether an engine has begun on it, so that stopping it still gives a move.
    pub has_started: bool,
    /// Whether its result is no longer wanted. It holds up its queue until it has ended, so that the next search can
    /// have the same engine.
    pub is_cancelled: bool,
}

#[derive(Default)]
pub(super) struct Queue {
    /// The first is the one that `search` is for, unless that has been cancelled.
    pub tasks: VecDeque<Task>,
    pub search: Option<Search>,
    /// How often in a row an engine has failed on the first task.
    pub failures: u32,
}

impl Queue {
    /// The running search and its task, unless it has been cancelled.
    pub fn current(&mut self) -> Option<(&mut Search, &Task)> {
        self.search.as_mut().filter(|search| !search.is_cancelled).zip(self.tasks.front())
    }
}

#[derive(Default)]
pub(super) struct Scheduler {
    pub queues: BTreeMap<QueueId, Queue>,
    last_search: SearchId,
}

impl Scheduler {
    pub fn first_task(&self, queue: QueueId) -> Option<&Task> {
        self.queues.get(&queue)?.tasks.front()
    }

    /// Replaces a queue's tasks, and returns the search that must be stopped for that.
    pub fn replace(&mut self, queue: QueueId, tasks: Vec<Task>) -> Option<SearchId> {
        let queue = self.queues.entry(queue).or_default();
        (queue.tasks, queue.failures) = (tasks.into(), 0);
        let search = queue.search.as_mut().filter(|search| !search.is_cancelled)?;
        search.is_cancelled = true;
        Some(search.id)
    }

    /// The queue that a search is running for.
    pub fn find(&mut self, id: SearchId) -> Option<(QueueId, &mut Queue)> {
        let is_its_queue = |queue: &Queue| queue.search.as_ref().is_some_and(|search| search.id == id);
        self.queues.iter_mut().find(|(_, queue)| is_its_queue(queue)).map(|(&queue_id, queue)| (queue_id, queue))
    }

    /// Offers the first task of each idle queue to `start`. A task for which that returns false is dropped.
    pub fn start_searches(&mut self, mut start: impl FnMut(QueueId, SearchId, &Task) -> bool) {
        for (&queue_id, queue) in &mut self.queues {
            while let (None, Some(task)) = (&queue.search, queue.tasks.front()) {
                self.last_search = self.last_search.wrapping_add(1);
                let id = self.last_search;
                if start(queue_id, id, task) {
                    queue.search = Some(Search { id, output: Vec::new(), has_started: false, is_cancelled: false });
                } else {
                    queue.tasks.pop_front();
                }
            }
        }
        self.queues.retain(|_, queue| queue.search.is_some());
    }
}
