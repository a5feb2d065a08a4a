function s = totalBy(A, mode)
% Add up each row, each column or everything.
% inputs: A(m,n); mode in {'row','col','all'}
switch mode
    case 'row'
        s = sum(A, 2);
    case 'col'
        s = sum(A, 1);
    otherwise
        s = sum(A(:));
end
end
