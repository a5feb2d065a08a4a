function p = primesUpTo(n)
% The primes up to n, by the sieve of Eratosthenes; empty below 2.
% inputs: n in 1:60
candidate = true(1, n);
candidate(1) = false;
for k = 2:floor(sqrt(n))
    candidate(k*k:k:n) = false;
end
p = find(candidate);
end
