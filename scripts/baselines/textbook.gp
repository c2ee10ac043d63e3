\\ The textbook recurrence in PARI/GP. Each function prints the CSV that `josephus` prints.

survivor(n, p) = my(x = 0); for(i = 2, n, x = (x + p) % i); print("n,p,survivor"); print(n, ",", p, ",", x + 1);

leaststep(last) = {
  my(least = vector(last), top = last, p = 0, x);
  least[1] = 1;
  while(top > 1,
    p++; x = 0;
    for(i = 2, top, x = (x + p) % i; if(!x && !least[i], least[i] = p));
    while(top > 1 && least[top], top--));
  print("n,seat,p");
  for(n = 1, last, print(n, ",1,", least[n]));
}
