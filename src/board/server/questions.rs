//! One connection's questions to the engine. Each ends in an answer or an error, unless a newer one has replaced it.

use std::sync::Arc;

use tokio::{sync::mpsc, task::JoinHandle};

use super::{engines::Stop, limits, room::Services};
use crate::board::game::{Question, Reply};

/// A place for one question at a time.
pub(super) struct Desk {
    services: Arc<Services>,
    replies: mpsc::Sender<Reply>,
    current: Option<(Stop, JoinHandle<()>)>,
}

impl Desk {
    pub fn new(services: Arc<Services>, replies: mpsc::Sender<Reply>) -> Desk {
        Desk { services, replies, current: None }
    }

    pub fn ask(&mut self, question: Question) {
        self.stop();
        let (earlier, stop) = (self.current.take(), Stop::default());
        let (services, replies, own_stop) = (self.services.clone(), self.replies.clone(), stop.clone());
        // A long question must leave an engine for the computer's moves.
        let (id, is_for_analysis) = (question.id, question.is_long());
        let task = tokio::spawn(async move {
            if let Some((_, earlier)) = earlier {
                let _ = earlier.await;
            }
            if own_stop.is_set() {
                return;
            }
            let analyses = &services.engines.analyses;
            if is_for_analysis && analyses.available_permits() == 0 {
                let message =
                    format!("{} positions are being analysed already. This one waits its turn.", limits::ANALYSES);
                let _ = replies.send(Reply::Queued { id, message }).await;
            }
            let sender = replies.clone();
            let pass_on = move |answer| {
                let _ = sender.blocking_send(answer);
                None
            };
            let conducted = async {
                let _permit = if is_for_analysis { analyses.acquire().await.ok() } else { None };
                let engine = services.engines.lease().await?;
                if own_stop.is_set() { Ok(None) } else { engine.conduct(question, &own_stop, pass_on).await }
            };
            if let Some(refusal) = conducted.await.err() {
                let _ = replies.send(Reply::error(refusal, Some(id), None)).await;
            }
        });
        self.current = Some((stop, task));
    }

    pub fn stop(&self) {
        self.current.iter().for_each(|(stop, _)| stop.set());
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.stop();
    }
}
