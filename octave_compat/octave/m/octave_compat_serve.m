function octave_compat_serve(inbox, work)
  % Answer a request for each byte on standard input. exchange.py describes the signals.
  mlock();
  crash_dumps_octave_core(false);
  while true
    fputs(stdout, "\x01ready\x01\n");
    fflush(stdout);
    if isempty(fread(stdin, 1))
      return
    end
    octave_compat_batch(inbox, work);
  end
end
