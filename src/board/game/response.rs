//! What a page's request comes to, whoever runs the game.

use super::{
    advice::{Analysing, Choosing, Errand, Inquiry, Judging},
    events::Event,
    refusal::Refusal,
    replies::Reply,
    requests::{Envelope, Request},
    sitting::Sitting,
    terms::Role,
};

pub(crate) enum Response {
    Reply(Reply),
    Apply(Event),
    /// It takes the place of the connection's last question of its length.
    Ask(Question),
    StopAnalysis,
    Nothing,
}

/// A page's question to the engine. Each answer has its `id`.
#[derive(Clone)]
pub(crate) struct Question {
    pub id: u64,
    topic: Topic,
}

#[derive(Clone)]
enum Topic {
    Analysis(Box<Analysing>),
    Hint(Choosing),
    Judgement(Box<Judging>),
}

impl Question {
    /// A hint or a judgement neither waits for an analysis nor ends it.
    pub fn is_long(&self) -> bool {
        matches!(self.topic, Topic::Analysis(_))
    }
}

impl Inquiry for Question {
    type Answer = Reply;

    fn next_errand(&mut self) -> Option<Errand> {
        match &mut self.topic {
            Topic::Analysis(inquiry) => inquiry.next_errand(),
            Topic::Hint(inquiry) => inquiry.next_errand(),
            Topic::Judgement(inquiry) => inquiry.next_errand(),
        }
    }

    fn hear(&mut self, line: &str) -> Option<Reply> {
        let id = self.id;
        Some(match &mut self.topic {
            Topic::Analysis(inquiry) => inquiry.hear(line)?,
            Topic::Hint(inquiry) => Reply::Hint { id, text: inquiry.hear(line)?.text },
            Topic::Judgement(inquiry) => match inquiry.hear(line)? {
                Ok(judgement) => Reply::Judgement { id, mark: judgement.mark() },
                Err(refusal) => Reply::error(refusal, Some(id), None),
            },
        })
    }
}

impl Sitting {
    pub fn respond(&self, role: Role, Envelope { reference, request }: Envelope) -> Result<Response, Refusal> {
        let ask = |id, topic| Response::Ask(Question { id, topic });
        Ok(match request {
            Request::Act(action) => Response::Apply(Event::Act { role, action, reference }),
            Request::Ping => Response::Reply(Reply::Pong),
            Request::View { place } => Response::Reply(self.position(place)?),
            Request::Analyse { place, .. } | Request::Hint { place, .. } if self.is_stale(place) => Response::Nothing,
            Request::Analyse { id, place, graph, focus } => {
                ask(id, Topic::Analysis(self.analysis(id, place, &graph, focus)?.into()))
            }
            Request::Hint { id, place } => ask(id, Topic::Hint(self.hint(place)?)),
            Request::Judge { id, at, text } => ask(id, Topic::Judgement(self.judging(at, &text)?.into())),
            Request::StopAnalysis => Response::StopAnalysis,
        })
    }
}
