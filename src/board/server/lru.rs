use std::collections::VecDeque;

use super::guard::Token;

/// A small cache in which a new entry replaces the least recently used one.
pub(super) struct LruCache<T> {
    limit: usize,
    entries: VecDeque<(Token, T)>,
}

impl<T: Clone> LruCache<T> {
    pub fn new(limit: usize) -> LruCache<T> {
        LruCache { limit, entries: VecDeque::new() }
    }

    pub fn insert(&mut self, id: Token, value: T) {
        self.entries.push_front((id, value));
        self.entries.truncate(self.limit);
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
        let index = self.entries.iter().position(|(known, _)| known.matches(id.as_str()))?;
        self.entries.remove(index).map(|(_, value)| value)
    }
}
