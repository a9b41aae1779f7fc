# The scripts change directory, so they need whole paths.
sim_env = {'FURL_MACHINES': furl_sim_machines, 'FURL_TRACE_TOOL': furl_trace_exe.full_path(),
           'FURL_LA': furl_la_exe.full_path(), 'FURL_FMM': examples['13_fmm'].full_path(),
           'FURL_MULTIFRONTAL': examples['14_multifrontal'].full_path()}
foreach name : ['usage', 'policies', 'traces']
  test('furl-sim ' + name, find_program(name + '_test.sh'), args: furl_sim_exe.full_path(),
    depends: [furl_sim_exe, furl_trace_exe, furl_la_exe, examples.get('13_fmm'),
              examples.get('14_multifrontal')],
    env: sim_env, suite: 'unit', timeout: 120)
endforeach
