#include "tape.hpp"

#include <algorithm>

#include "comm/environment.hpp"
#include "comm/transport.hpp"
#include "comm/wire.hpp"
#include "exec/array.hpp"
#include "exec/error.hpp"
#include "solver/backends.hpp"
#ifdef PLINTHOS_FOR_CUDA
#include "comm/nccl_transport.hpp"
#endif

namespace plinthos::PLINTHOS_BACKEND {
namespace {

using benchmark::Playing;

enum class Mode { live, recording, playing };

class TapedWire : public Wire {
 public:
  explicit TapedWire(std::shared_ptr<Wire> live) : live_(std::move(live)) {}

  void set_mode(Mode mode) {
    mode_ = mode;
    next_ = 0;
  }

  void vote(Ballot& ballot) override {
    ballot = take([&](Answer& answer) { live_->vote(answer.ballot = ballot); }).ballot;
  }
  void withdraw(Ballot& ballot) override {
    if (mode_ != Mode::playing) live_->withdraw(ballot);
  }
  Neighbours introduce(const Neighbours& others, Ballot& ballot) override {
    Answer found = take(
        [&](Answer& answer) { answer.callers = live_->introduce(others, answer.ballot = ballot); });
    ballot = found.ballot;
    return std::move(found.callers);
  }
  std::vector<int> greet(const std::vector<int>& ranks) override {
    return mode_ == Mode::playing ? std::vector<int>{} : live_->greet(ranks);
  }
  void all_gather(Size mine, std::vector<Size>& all) override {
    all = take([&](Answer& answer) { live_->all_gather(mine, answer.all = all); }).all;
  }

 private:
  struct Answer {
    Ballot ballot;
    Neighbours callers;
    std::vector<Size> all;
  };

  Answer take(const std::function<void(Answer&)>& ask) {
    if (mode_ == Mode::playing) return tape_.at(next_++);
    Answer answer;
    ask(answer);
    if (mode_ == Mode::recording) tape_.push_back(answer);
    return answer;
  }

  std::shared_ptr<Wire> live_;
  Mode mode_ = Mode::live;
  std::vector<Answer> tape_;
  std::size_t next_ = 0;
};

class TapedTransport : public Transport, public std::enable_shared_from_this<TapedTransport> {
 public:
  explicit TapedTransport(MPI_Comm comm) : ranks_(comm) {
    const auto entered = own_.enter();
    ranks_.collectively([&] { live_ = choose_transport(own_, ranks_); });
  }

  void set_mode(Mode mode, Playing playing, const Traffic& so_far) {
    mode_ = mode;
    playing_ = playing;
    origin_ = so_far;
#ifdef PLINTHOS_FOR_CUDA
    if (mode != Mode::playing || self_) return;
    if (const auto obstacle = nccl_obstacle()) throw Error(*obstacle);
    const auto entered = own_.enter();
    self_ = make_nccl_transport(Communicator(MPI_COMM_NULL));
#endif
  }

  const char* name() const override {
    return live_->name();
  }
  bool is_on_stream() const override {
    return mode_ == Mode::playing && playing_ == Playing::in_graphs;
  }
  void reserve(const Exec& exec, Size outgoing_bytes, Size incoming_bytes) override {
    live_->reserve(exec, outgoing_bytes, incoming_bytes);
  }

  void start(const Exec& exec, const Communicator& comm, const Exchange& exchange,
             bool overlaps) override {
    use_transport(exec, comm, shared_from_this());  // whose mode may have changed
    if (mode_ != Mode::playing) {
      arriving_ = Array<char>::borrow(static_cast<char*>(exchange.to), exchange.incoming_bytes());
      // A rank that only sends will send to itself, into this recording.
      sent_bytes_ = exchange.senders.empty() ? exchange.outgoing_bytes() : 0;
      return live_->start(exec, comm, exchange, overlaps);
    }
    // Graphs add their exchanges to the count, which therefore is the place on the tape.
    char* recorded = messages_.at((comm.traffic() - origin_).exchanges - 1).data();
    const bool only_sends = exchange.senders.empty();
    to_self(exec, comm, only_sends ? exchange.receivers : exchange.senders,
            only_sends ? exchange.from : recorded, only_sends ? recorded : exchange.to,
            exchange.item_bytes, overlaps);
  }

  void finish(const Exec& exec, const Communicator& comm) override {
    if (mode_ == Mode::playing) return self_ ? self_->finish(exec, comm) : void();
    live_->finish(exec, comm);
    if (mode_ != Mode::recording) return;
    Array<char>& kept = messages_.emplace_back(own_, arriving_.size() + sent_bytes_);
    own_.wait();
    exec.queue_copy(kept.data(), arriving_.data(), arriving_.size());
  }

  void sum(const Exec& exec, const Communicator& comm, double* values, int count) override {
    const Size place = (comm.traffic() - origin_).reductions;
    if (mode_ == Mode::playing) {
      to_self(exec, comm, {{0, 0, count}}, sums_.at(place).data(), values, sizeof(double), false);
      return finish(exec, comm);
    }
    live_->sum(exec, comm, values, count);
    if (mode_ != Mode::recording) return;
    exec.wait();
    sums_.resize(place + 1);
    sums_[place] = upload(own_, values, count);
  }

 private:
  /// A message for each neighbour, as in the real exchange.
  void to_self(const Exec& exec, const Communicator& comm, Neighbours parts, const void* from,
               void* to, Size item_bytes, bool overlaps) {
    for (Neighbour& part : parts) part.rank = 0;
    if (!self_) return exec.queue_copy(to, from, item_count(parts) * item_bytes);
    self_->start(exec, comm, {parts, from, parts, to, item_bytes}, overlaps);
  }

  Exec own_{rank_in_node()};  ///< holds the recording
  Communicator ranks_;
  std::shared_ptr<Transport> live_;
  std::shared_ptr<Transport> self_;
  Mode mode_ = Mode::live;
  Playing playing_ = Playing::exactly;
  Traffic origin_;
  Array<char> arriving_;
  Size sent_bytes_ = 0;
  std::vector<Array<char>> messages_;
  std::vector<Array<double>> sums_;
};

}  // namespace

benchmark::TapedEngine make_taped_engine(MPI_Comm comm) {
  Communicator ranks(comm);
  const auto wire = std::make_shared<TapedWire>(ranks.wire());
  const auto transport = std::make_shared<TapedTransport>(comm);
  ranks.wire() = wire;
  ranks.transport() = std::shared_ptr<Transport>(transport);
  std::unique_ptr<Engine> engine = make_engine(std::move(ranks));
  const auto set_mode = [=, &traffic = engine->communicator().traffic()](Mode mode, Playing how) {
    wire->set_mode(mode);
    transport->set_mode(mode, how, traffic);
  };
  return {std::move(engine), [=] { set_mode(Mode::recording, {}); },
          [=](Playing how) { set_mode(Mode::playing, how); }};
}

}  // namespace plinthos::PLINTHOS_BACKEND
