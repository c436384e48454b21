"""The input and the reports of the official Perl scripts, on this scorer's engine."""
