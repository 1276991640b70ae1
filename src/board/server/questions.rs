//! One connection's questions to the engine. Each ends in an answer or an error, unless a newer one has replaced it.

use std::sync::Arc;

use tokio::{sync::mpsc, task::JoinHandle};

use super::{engines::Stop, limits, room::Services};
use crate::board::game::{Inquiry, Refusal, Reply};

/// A place for one question at a time.
pub(super) struct Desk {
    services: Arc<Services>,
    replies: mpsc::Sender<Reply>,
    /// Whether its questions are long, and so must leave an engine for the computer's moves.
    is_for_analysis: bool,
    current: Option<(Stop, JoinHandle<()>)>,
}

impl Desk {
    pub fn new(services: Arc<Services>, replies: mpsc::Sender<Reply>, is_for_analysis: bool) -> Desk {
        Desk { services, replies, is_for_analysis, current: None }
    }

    pub fn ask<I: Inquiry>(
        &mut self,
        id: u64,
        inquiry: I,
        word: impl Fn(I::Answer) -> Result<Reply, Refusal> + Send + 'static,
    ) {
        self.stop();
        let (earlier, stop) = (self.current.take(), Stop::default());
        let (services, replies, own_stop) = (self.services.clone(), self.replies.clone(), stop.clone());
        let is_for_analysis = self.is_for_analysis;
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
                let _ =
                    sender.blocking_send(word(answer).unwrap_or_else(|refusal| Reply::error(refusal, Some(id), None)));
                None
            };
            let conducted = async {
                let _permit = if is_for_analysis { analyses.acquire().await.ok() } else { None };
                let engine = services.engines.lease().await?;
                if own_stop.is_set() { Ok(None) } else { engine.conduct(inquiry, &own_stop, pass_on).await }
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
