"""The search for a vote of single variables with small integer weights.

Weights go up to 128, and larger ones are approximated. Under "auto" the search first looks for two
true and two false points with the same sum, which no vote has, so most other targets end it within
50 queries. A certified formula of ten or more terms on at most 16 variables gives way to an equal
vote that has at most half as many voters as it has terms. A vote that is a DNF of fewer than
ten terms comes back as that.
"""
