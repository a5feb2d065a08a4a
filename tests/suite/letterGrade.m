function letter = letterGrade(score)
% The grade for a whole-number score, as text.
% inputs: score in 0:100
if score >= 85
    letter = 'A';
elseif score >= 70
    letter = 'B';
elseif score >= 50
    letter = 'C';
else
    letter = 'Fail';
end
end
