#include "comm/waves.hpp"

#include <fmt/core.h>

namespace furl::comm {
namespace {

constexpr int children_per_rank = 8;

}  // namespace

Waves::Waves(Channel& channel)
    : channel_(channel), parent_((channel.transport.rank() - 1) / children_per_rank) {
  const Transport& transport = channel.transport;
  for (int i = 1; i <= children_per_rank; ++i) {
    const Index child = Index{transport.rank()} * children_per_rank + i;
    if (child < transport.ranks()) children_.push_back(static_cast<int>(child));
  }
  if (transport.rank() == 0) return;
  Bytes hello = channel_.message(Kind::hello);
  // A pool that could not be started has only part of a signature, and a better story to tell.
  write(hello, channel.pool.has_failed());
  write_text(hello, channel.pool.signature);
  channel_.post(parent_, std::move(hello));
}

void Waves::hello_arrived(int rank, const Header& header, Reader reader) {
  if (reader.read<bool>() || header.fingerprint == channel_.fingerprint) return;
  channel_.pool.fail(
      {core::Failure::Kind::error,
       fmt::format("the ranks disagree: rank {} is {} while rank {} is {}",
                   channel_.transport.rank(), channel_.pool.signature, rank, reader.read_text())});
}

void Waves::add(const Report& report, const std::string& failure_text) {
  const bool is_better = !sum_.any_failed || std::pair(report.failure, sum_.failed_rank) >
                                                 std::pair(sum_.failure, report.failed_rank);
  if (report.any_failed && is_better) {
    sum_.failure = report.failure;
    sum_.failed_rank = report.failed_rank;
    failure_text_ = failure_text;
  }
  sum_.traffic.sent += report.traffic.sent;
  sum_.traffic.received += report.traffic.received;
  sum_.tasks_done += report.tasks_done;
  sum_.all_complete &= report.all_complete;
  sum_.any_withholding |= report.any_withholding;
  sum_.any_failed |= report.any_failed;
  sum_.all_failed &= report.all_failed;
}

void Waves::report_arrived(Reader reader) {
  const auto report = reader.read<Report>();
  add(report, reader.read_text());
  ++reports_;
}

void Waves::report(const Report& own, const std::string& failure_text) {
  add(own, failure_text);
  has_reported_ = true;
  if (channel_.transport.rank() == 0) return announce(judge());
  Bytes message = channel_.message(Kind::report);
  write(message, sum_);
  write_text(message, failure_text_);
  channel_.post(parent_, std::move(message));
}

Verdict Waves::judge() {
  const std::optional<Report> before = std::exchange(previous_, sum_);
  if (sum_.any_failed) return sum_.all_failed ? Verdict::failure : Verdict::ask_again;
  if (sum_.traffic.sent != sum_.traffic.received) return Verdict::ask_again;
  if (sum_.all_complete && !sum_.any_withholding) return Verdict::success;
  const bool is_stuck = before && before->traffic.received == sum_.traffic.sent &&
                        before->tasks_done == sum_.tasks_done;
  if (!is_stuck) return Verdict::ask_again;
  previous_.reset();
  return sum_.any_withholding || before->any_withholding ? Verdict::relieve : Verdict::stalled;
}

void Waves::verdict_arrived(Reader reader) {
  const auto verdict = reader.read<Verdict>();
  failure_text_ = reader.read_text();
  announce(verdict);
}

void Waves::announce(Verdict verdict) {
  for (const int child : children_) {
    Bytes message = channel_.message(Kind::verdict);
    write(message, verdict);
    write_text(message, failure_text_);
    ++in_flight_;
    channel_.post(child, std::move(message), [this] { --in_flight_; });
  }
  verdict_ = verdict;
  sum_ = {};
  reports_ = 0;
  has_reported_ = false;
}

}  // namespace furl::comm
