mpi_dep = dependency('mpi', language: 'cpp', required: get_option('mpi'), include_type: 'system')
if mpi_dep.found()
  # The C++ bindings left the standard long ago, and double the time to compile mpi.h.
  mpi_dep = declare_dependency(dependencies: mpi_dep,
    compile_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'])
  comm_sources = files(
    'comm/connect.cpp',
    'comm/exchange.cpp',
    'comm/inbox.cpp',
    'comm/mpi_library.cpp',
    'comm/mpi_messenger.cpp',
    'comm/mpi_network.cpp',
    'comm/outbox.cpp',
    'comm/roll_call.cpp',
    'comm/transport.cpp',
    'comm/waves.cpp',
  )
else
  comm_sources = files('comm/connect_without_mpi.cpp')
endif

runtime_sources = files(
  'core/action.cpp',
  'core/blas_threads.cpp',
  'core/check.cpp',
  'core/check_edges.cpp',
  'core/check_order.cpp',
  'core/check_races.cpp',
  'core/check_tasks.cpp',
  'core/configuration.cpp',
  'core/context.cpp',
  'core/core_groups.cpp',
  'core/edges.cpp',
  'core/engine.cpp',
  'core/exit_status.cpp',
  'core/failure.cpp',
  'core/formulas.cpp',
  'core/frame_depot.cpp',
  'core/frame_job.cpp',
  'core/frames.cpp',
  'core/gang.cpp',
  'core/gathering.cpp',
  'core/lanes.cpp',
  'core/limits.cpp',
  'core/module.cpp',
  'core/nest.cpp',
  'core/placement.cpp',
  'core/policy_queues.cpp',
  'core/pool.cpp',
  'core/processor.cpp',
  'core/reductions.cpp',
  'core/sends.cpp',
  'core/signature.cpp',
  'core/spin_lock.cpp',
  'core/stall.cpp',
  'core/status.cpp',
  'core/status_signal.cpp',
  'core/steps.cpp',
  'core/stop_signals.cpp',
  'core/taskpool.cpp',
  'core/teams.cpp',
  'core/uncaught.cpp',
  'core/waiting_table.cpp',
  'core/watch.cpp',
  'core/worker.cpp',
  'core/worker_thread.cpp',
  'data/allocation.cpp',
  'data/derived.cpp',
  'data/element.cpp',
  'data/element_map.cpp',
  'data/matrix_arguments.cpp',
  'data/temporary.cpp',
  'data/tile_ref.cpp',
  'data/tile_store.cpp',
  'device/arena.cpp',
  'device/bus.cpp',
  'device/copy_throttle.cpp',
  'device/directory.cpp',
  'device/discovery.cpp',
  'device/gpu_engine.cpp',
  'device/gpu_memory.cpp',
  'device/job.cpp',
  'device/pinned_memory.cpp',
  'device/pipeline.cpp',
  'device/placer.cpp',
  'device/residents.cpp',
  'device/router.cpp',
  'device/stream_watch.cpp',
  'device/transfers.cpp',
  'insert/copies.cpp',
  'insert/execution.cpp',
  'insert/inserter.cpp',
  'insert/kinds.cpp',
  'insert/messages.cpp',
  'insert/node.cpp',
  'insert/partition.cpp',
  'insert/places.cpp',
  'insert/reductions.cpp',
  'insert/sequence.cpp',
  'insert/steps.cpp',
  'insert/transfers.cpp',
  'insert/turn.cpp',
  'insert/users.cpp',
  'model/knowledge.cpp',
  'model/model_file.cpp',
  'model/models.cpp',
  'model/regression.cpp',
  'model/work.cpp',
  'sched/dispatcher.cpp',
  'sched/job.cpp',
  'sched/nod.cpp',
  'sched/policies.cpp',
  'sched/policies/by_load.cpp',
  'sched/policies/dmda.cpp',
  'sched/policies/dmdas.cpp',
  'sched/policies/eager.cpp',
  'sched/policies/heteroprio.cpp',
  'sched/policies/multiprio.cpp',
  'sched/policies/priority.cpp',
  'sched/policies/steal.cpp',
  'sched/ready_queue.cpp',
  'sched/roster.cpp',
  'sched/stealing_queues.cpp',
  'sim/machine.cpp',
  'sim/memories.cpp',
  'sim/nest.cpp',
  'sim/node.cpp',
  'sim/report.cpp',
  'sim/simulation.cpp',
  'sim/simulator.cpp',
  'sim/task.cpp',
  'sim/timing.cpp',
  'sim/wires.cpp',
  'trace/json_events.cpp',
  'trace/recorder.cpp',
  'trace/spool.cpp',
  'trace/summary.cpp',
  'trace/trace_file.cpp',
  'trace/tracer.cpp',
)

furl_include = include_directories('include')
furl_private_include = include_directories('.')
threads_dep = dependency('threads')

# libfurl loads this only to look for GPUs, so that one binary runs with or without CUDA.
furl_cuda_module = []
cuda_args = ['-DFURL_NO_CUDA']
if cuda_dep.found()
  furl_cuda_module = shared_library('furl_cuda',
    'device/cuda/copies.cpp',
    'device/cuda/cuda_driver.cpp',
    'device/cuda/kernel_stream.cpp',
    'device/cuda/resources.cpp',
    include_directories: [furl_include, furl_private_include],
    dependencies: [cuda_dep, threads_dep, dependency('dl')],
    link_args: export_args['furl_cuda'],
    link_depends: export_script['furl_cuda'],
    install: true,
  )
  cuda_args = []
endif

furl_lib = shared_library('furl', runtime_sources, comm_sources,
  include_directories: [furl_include, furl_private_include],
  dependencies: [fmt_dep, mpi_dep, threads_dep, dependency('hwloc'), dependency('dl'),
                 dependency('nlohmann_json')],
  # The notifier's fences order no data, so ThreadSanitizer loses nothing by ignoring them.
  cpp_args: cpp.get_supported_arguments('-fno-semantic-interposition', '-Wno-tsan') + cuda_args,
  link_depends: [furl_cuda_module, export_script['furl']],
  # Its handlers of a signal and of exit must outlast a dlclose.
  link_args: ['-Wl,-Bsymbolic-functions', '-Wl,-z,nodelete'] + export_args['furl'],
  kwargs: installed_library,
)
install_subdir('include/furl', install_dir: get_option('includedir'))

furl_dep = declare_dependency(
  link_with: furl_lib, include_directories: furl_include, dependencies: threads_dep,
  compile_args: cuda_args)
# For a program whose CUDA bodies call CUDA, cuBLAS or cuSOLVER themselves.
furl_cuda_dep = declare_dependency(
  dependencies: cuda_dep.found() ? [furl_dep, cuda_dep, cuda_math_dep] : [furl_dep])
# For what reaches behind the public headers; packaging/exports/furl.txt must list what it calls.
furl_private_dep = declare_dependency(
  dependencies: [furl_dep, fmt_dep], include_directories: furl_private_include,
  compile_args: cpp.get_supported_arguments('-Wno-tsan'))

subdir('compat')
