use std::collections::VecDeque;

use super::guard::Token;

/// A few things that are held in memory. The one that has gone unused the longest makes way for a new one.
pub(super) struct Recent<T> {
    most: usize,
    entries: VecDeque<(Token, T)>,
}

impl<T: Clone> Recent<T> {
    pub fn new(most: usize) -> Recent<T> {
        Recent { most, entries: VecDeque::new() }
    }

    pub fn insert(&mut self, id: Token, value: T) {
        self.entries.push_front((id, value));
        self.entries.truncate(self.most);
    }

    pub fn contains(&self, id: &str) -> bool {
        self.entries.iter().any(|(known, _)| known.matches(id))
    }

    pub fn get(&mut self, id: &Token) -> Option<T> {
        let value = self.remove(id)?;
        self.insert(id.clone(), value.clone());
        Some(value)
    }

    pub fn remove(&mut self, id: &Token) -> Option<T> {
        let place = self.entries.iter().position(|(known, _)| known.matches(id.as_str()))?;
        self.entries.remove(place).map(|(_, value)| value)
    }
}
